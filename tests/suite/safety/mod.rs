//! No work is lost, a user's text stays text, a path stays in its project, and a file reads the same however it was saved.

mod checking;
mod encodings;
mod exports;
pub mod farm;
mod file_names;
mod languages;
mod paths;
mod renaming;
mod unused;
mod writing;

use std::path::Path;

use playact::internal::project::files;
use proptest::{collection::vec, prelude::*, sample::select};

use crate::program::Folder;

/// Each means something to one of the formats that we write, or to a file system.
const SIGNS: &str = "< > & \" ' ` \\ / # % ? , ; : { } ( ) [ ] = + - @ . .. * | \n \r \t \0 \u{8} \u{c} \u{1b} \u{7f} \u{85} \
    \u{a0} \u{2028} \u{202e} \u{feff} \u{ffff} </text> <script> ]]> &lt; &#60; <!-- \\N \\u0041 =1+1 @data CON nul COM1 \
    behavior if a É e\u{301} नमस्ते น้ำ 荷物 𠮷 🙂";

fn odd_text() -> impl Strategy<Value = String> {
    let signs = select(SIGNS.split(' ').chain([" "]).map(String::from).collect::<Vec<_>>());
    vec(prop_oneof![6 => signs, 1 => any::<char>().prop_map(String::from)], 0..7)
        .prop_map(|parts| parts.concat())
}

/// The text of one of the repository's files.
fn sample(path: &str) -> String {
    files::read_text(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Makes the folders on the way too.
fn put(folder: &Folder, path: &str, contents: impl AsRef<[u8]>) {
    crate::program::put(&folder.file(path), contents);
}
