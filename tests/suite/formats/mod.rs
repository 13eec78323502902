//! The schemas, and a frozen file of each format version.
