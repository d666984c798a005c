//! The `gdc` command, run as a user would. One binary, since each takes time to link.

#[path = "../common/mod.rs"]
mod common;

mod auto;
mod balance;
mod bundled;
mod concept_table;
mod course_of_play;
mod debugger;
mod diagnostics;
mod distance;
mod family_trees;
mod files;
mod gdl;
mod graphics;
mod ir;
mod learning;
mod lsp;
mod ludii;
mod nothing_lost;
mod pictures;
mod playing;
mod puzzles;
mod secrets;
mod secrets_in_play;
mod serve;
mod solving;
mod trust;
mod tutorial;
mod verdicts;
