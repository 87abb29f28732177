"""Earlier fact-checks and their matches with claims."""
