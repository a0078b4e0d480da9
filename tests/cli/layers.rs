//! No module imports one above it, in the order in which `lib.rs` declares them.

use std::path::{Path, PathBuf};

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_point_down() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let declared = include_str!("../../src/lib.rs").lines();
    let layers: Vec<_> =
        declared.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let bottom = layers.iter().position(|&layer| layer == "wire").unwrap();
    for (depth, layer) in layers[..=bottom].iter().enumerate() {
        for file in files_below(&source.join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            for above in &layers[..depth] {
                assert!(
                    !text.contains(&format!("crate::{above}")),
                    "{} imports {above}",
                    file.display()
                );
            }
        }
    }
}
