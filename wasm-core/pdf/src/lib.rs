//! Reads PDF files, apart from the code that starts with the sidebar.
