//! One model of a web page, and its reader and snapshot views.
