"""The worker that `chtrumor serve` starts. It runs whether or not a browser is open."""
