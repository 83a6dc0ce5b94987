//! A journal as an interface shows it.
