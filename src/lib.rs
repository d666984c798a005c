//! A compiler and rules engine for board games written in Ludii's `.lud` language.
