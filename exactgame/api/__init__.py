"""The Python entrance: takes a game in any form, and sends it to the code for its kind."""
