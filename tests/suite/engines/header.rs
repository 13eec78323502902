use std::{env, fs, path::Path};

#[test]
fn the_header_is_what_cbindgen_makes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("src/c/cbindgen.toml")).unwrap();
    let mut made = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/c/mod.rs"))
        .generate()
        .unwrap()
        .write(&mut made);
    let (made, path) = (String::from_utf8(made).unwrap(), root.join("assets/bindings/playact.h"));
    if env::var_os("REMAKE_HEADER").is_some() {
        fs::write(&path, &made).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().lines().eq(made.lines()),
        "assets/bindings/playact.h is stale; remake it with: REMAKE_HEADER=1 cargo test the_header"
    );
}
