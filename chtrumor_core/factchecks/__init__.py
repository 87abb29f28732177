"""Earlier fact-checks, from files, the Snopes set and Google's search. See docs/formats/files.md."""
