//! The wire formats of language models, without any I/O.
