//! `--help`, shell completions and the manual's links, which must all keep up with the product.

use mortise_tests::*;
use std::path::{Path, PathBuf};

/// The lines under one of a help's headings.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty()).map(str::trim)
}

/// Each command, from this one down, with its help.
fn helps(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let help = sandbox.mortise(command.split(' ').skip(1).chain(["--help"])).ok();
    let names = section(&help, "Commands:").filter_map(|line| line.split(' ').next()).filter(|name| *name != "help");
    let below: Vec<_> = names.flat_map(|name| helps(sandbox, &format!("{command} {name}"))).collect();
    [vec![(command.into(), help)], below].concat()
}

#[test]
fn every_command_is_in_the_manual_and_has_examples_that_work() {
    let sandbox = Sandbox::default();
    let manual = std::fs::read_to_string(checkout().join("docs/guide/command-line.md")).unwrap();
    sandbox.write("tidy.lua", "print(scene.count())");
    sandbox.write("door.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox.lua("for _, name in ipairs { 'base', 'ours', 'theirs' } do editor.save(name .. '.scene.ron') end").ok();
    // These need a window, a crash or a build, and have tests of their own.
    let only_parsed = ["recover", "build", "dev", "test", "package", "install", "remove", "plugin check"];
    let all = helps(&sandbox, "mortise");
    assert!(all.len() > 20);
    for (command, help) in all {
        assert!(
            [" ", "`"].iter().any(|end| manual.contains(&format!("`{command}{end}"))),
            "{command} is not in the manual"
        );
        assert!(section(&help, "Examples:").count() > 0, "{command} has no example");
        for example in section(&help, "Examples:") {
            let mut words = shlex::split(example).unwrap().split_off(1);
            let is_parsed = command == "mortise" || only_parsed.iter().any(|end| command.ends_with(end));
            words.extend(is_parsed.then(|| "--help".into()));
            assert!(example.starts_with(&command), "{example}");
            sandbox.mortise(words).ok();
        }
    }
}

#[test]
fn bash_completes_commands() {
    let sandbox = Sandbox::default();
    let script = sandbox.mortise(["completions", "bash"]).ok();
    assert!(!script.contains("probe"));
    let typed = "COMP_WORDS=(mortise plugin upd) COMP_CWORD=2; _mortise mortise upd plugin; echo ${COMPREPLY[@]}";
    let script = sandbox.write("complete.sh", script + typed);
    assert_eq!(Outcome::of(std::process::Command::new("bash").arg(script)).ok(), "update-sdk\n");
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[test]
fn every_link_in_the_manual_leads_somewhere_and_the_readme_lists_every_page() {
    let readme = checkout().join("README.md");
    let folders = ["docs", "docs/guide", "docs/plugins"].map(|folder| checkout().join(folder));
    let docs = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs.filter(|file| file.extension().is_some_and(|ending| ending == "md")).collect();
    let (mut broken, mut count) = (Vec::new(), 0);
    for page in pages.iter().chain([&readme]) {
        let text: String = prose(page).split('`').step_by(2).collect();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || prose(&file).lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            if !(file.exists() && (wanted.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
            count += 1;
        }
    }
    let is_listed = |page: &&PathBuf| {
        let path = page.strip_prefix(checkout()).unwrap().to_str().unwrap().replace('\\', "/");
        prose(&readme).contains(&format!("({path})"))
    };
    broken
        .extend(pages.iter().filter(|page| !is_listed(page)).map(|page| format!("README.md lacks {}", page.display())));
    assert!(count > pages.len() && broken.is_empty(), "{broken:#?}");
}
