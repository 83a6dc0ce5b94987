//! Turns the flat strings of the capture script into a document.
