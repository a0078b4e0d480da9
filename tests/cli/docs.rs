//! Every `console` block of the README and the docs is run, and must print what it shows.

use std::path::{Path, PathBuf};

use crate::support::{Run, Scratch};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs =
        std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([Path::new(ROOT).join("README.md")]).collect()
}

/// Each command with the lines shown below it. A line that ends in `\` or `|` goes on.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut examples: Vec<(String, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.to_owned(), Vec::new())),
                (None, Some((command, _))) if command.ends_with(['\\', '|']) => {
                    *command += &format!("\n{line}")
                }
                (None, last) => last.unwrap().1.push(line),
            }
        }
    }
    examples
}

/// A shown line of `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn commands_print_what_the_docs_show() {
    let (mut run, mut wrong) = (0, String::new());
    for page in pages() {
        let scratch = Scratch::new();
        let shell = |script: &str| Run::of(&mut scratch.shell(script), b"");
        shell(&format!("cp -R '{ROOT}/fixtures' .")).exits(0);
        for (command, shown) in examples(&std::fs::read_to_string(&page).unwrap()) {
            let printed = shell(&format!(
                "exec 2>&1\n{}",
                command.replace("cargo run -q --no-default-features --", "wirelens")
            ));
            if !matches(&shown, &printed.text().lines().collect::<Vec<_>>()) {
                wrong += &format!("\n{}\n$ {command}\n{}", page.display(), printed.text());
            }
            run += 1;
        }
    }
    assert!(run > 0 && wrong.is_empty(), "{wrong}");
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}
