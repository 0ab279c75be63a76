"""Files and typed text become games, programs and answers."""
