//! The manual that is built into the program.

use std::path::Path;

use playact::internal::manual::{self, Block, Span};

#[test]
fn it_has_every_page_of_the_guide_and_the_reference() {
    for folder in ["guide", "reference"] {
        for file in
            Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(folder).read_dir().unwrap()
        {
            let path = format!("{folder}/{}", file.unwrap().file_name().display());
            assert!(
                manual::pages().iter().any(|page| page.path == path),
                "add {path} to src/manual/mod.rs"
            );
        }
    }
}

#[test]
fn every_link_to_a_section_finds_it() {
    for (index, page) in manual::pages().iter().enumerate() {
        let spans = page.blocks.iter().flat_map(|block| -> Vec<&Span> {
            match block {
                Block::Paragraph(spans) | Block::Item(_, spans) => spans.iter().collect(),
                Block::Table(rows) => rows.iter().flatten().flatten().collect(),
                _ => Vec::new(),
            }
        });
        for link in spans.filter_map(|span| span.link.as_ref()).filter(|link| link.contains('#')) {
            assert!(
                manual::follow(index, link).is_none_or(|it| it.block > 0),
                "{}: {link}",
                page.path
            );
        }
    }
}

#[test]
fn a_search_puts_headings_first_and_needs_every_word() {
    assert_eq!(manual::search("SUSPENSE")[0].title, "Stories › Suspense");
    assert!(manual::search("suspense zebra").is_empty() && manual::search("  ").is_empty());
}

#[test]
fn it_has_every_picture_that_a_page_shows() {
    let blocks = manual::pages().iter().flat_map(|page| &page.blocks);
    let files: Vec<&String> = blocks
        .filter_map(|block| if let Block::Picture(file, _) = block { Some(file) } else { None })
        .collect();
    assert!(files.len() > 10);
    for file in files {
        assert!(manual::picture(file).is_some(), "add {file} to src/manual/mod.rs");
    }
}
