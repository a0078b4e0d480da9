//! Files that are made from the flags.

use crate::support::Scratch;

#[test]
fn completions_are_current() {
    for (shell, file) in
        [("bash", "wirelens.bash"), ("zsh", "_wirelens"), ("fish", "wirelens.fish")]
    {
        let kept =
            std::fs::read(format!("{}/completions/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let made = Scratch::new().run(&["completions", shell]).exits(0).stdout;
        assert!(kept == made, "run: cargo run -- completions {shell} > completions/{file}");
    }
}

#[test]
fn each_command_has_a_manual_page_and_examples() {
    let scratch = Scratch::new();
    scratch.run(&["manual", "man"]).exits(0);
    for command in [
        "annotate", "decode", "encode", "scan", "identify", "redact", "diff", "prefix", "migrate",
        "registry",
    ] {
        assert!(scratch.read(&format!("man/wirelens-{command}.1")).starts_with(b"."), "{command}");
        scratch.run(&[command, "--help"]).exits(0).shows("Examples:");
    }
}

#[test]
fn short_help_leaves_rare_flags_to_the_long_one() {
    let help = |flag| Scratch::new().run(&["decode", flag]).exits(0).shows("--registry");
    assert!(!help("-h").text().contains("--reader-include"));
    help("--help").shows("--reader-include");
}
