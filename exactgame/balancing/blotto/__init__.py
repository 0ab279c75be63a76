"""Colonel Blotto: two sides divide their troops among fields, and payoffs are summed over them."""
