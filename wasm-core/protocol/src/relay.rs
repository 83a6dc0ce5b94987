//! What a command-line process and the runner page say to each other.
