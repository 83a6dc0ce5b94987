//! End-to-end tests of what is in `dist/`. They are one binary, since each binary links slowly.

mod acting;
mod arena;
mod commands;
mod faults;
mod harness;
mod injection;
mod interface;
mod models;
mod newcomer;
mod reading;
mod routines;
mod seeing;
mod web;
