//! The manual, held to the running program.

use crate::support::{GREEN, Sandbox, edited};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const WRONG_USAGE: i32 = 2;

struct Page {
    path: PathBuf,
    text: String,
}

fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain([root.join("README.md"), root.join("CHANGELOG.md")]);
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Page::read).collect()
}

fn page(name: &str) -> Page {
    Page::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")), path }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    /// The lines of its code blocks that call sayso, without their prompt or comment.
    fn commands(&self) -> Vec<String> {
        let mut commands = Vec::new();
        let mut prompts: &[&str] = &[];
        for event in self.events() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    prompts = match &*language {
                        "sh" => &[""],
                        "console" => &["$ "],
                        "yaml" => &["- run: "],
                        _ => &[],
                    };
                }
                Event::End(TagEnd::CodeBlock) => prompts = &[],
                Event::Text(block) => {
                    for prompt in prompts {
                        let lines = block.lines().filter_map(|line| line.trim().strip_prefix(prompt));
                        commands.extend(lines.filter(|line| line.starts_with("sayso ")).map(without_comment));
                    }
                }
                _ => {}
            }
        }
        commands
    }

    fn code_spans(&self) -> Vec<String> {
        let code = |event| if let Event::Code(code) = event { Some(code.into_string()) } else { None };
        self.events().filter_map(code).collect()
    }

    fn links(&self) -> Vec<String> {
        let target = |event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        };
        self.events().filter_map(target).collect()
    }

    /// The names that GitHub gives its headings.
    fn anchors(&self) -> Vec<String> {
        let headings = self.text.lines().filter(|line| line.starts_with('#'));
        headings.map(|line| anchor(line.trim_start_matches('#').trim())).collect()
    }
}

fn without_comment(line: &str) -> String {
    line.split(" # ").next().unwrap().trim().to_owned()
}

fn anchor(heading: &str) -> String {
    let kept = heading.to_lowercase().replace(' ', "-");
    kept.chars().filter(|letter| letter.is_alphanumeric() || *letter == '-').collect()
}

/// A synopsis has optional parts, so it can't be run as it stands.
fn is_synopsis(command: &str) -> bool {
    command.contains(" [")
}

fn help(sandbox: &Sandbox, command: &[&str]) -> String {
    let output = sandbox.sayso(&[command, &["--help"]].concat());
    assert!(output.status.success(), "sayso has no command {command:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect()
}

fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.filter(|word| word.starts_with("--") && word.chars().any(char::is_alphabetic)).collect()
}

/// A repository with a branch, a remote, a script and a session: all that the manual's examples take for granted.
#[cfg(unix)]
fn lived_in() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/e2e.sh", "#!/bin/sh\necho '3 passed in 0.1s'\n");
    let script = "chmod +x scripts/e2e.sh && git init -q -b main && git add . \
        && git -c user.name=Test -c user.email=test@example.com commit -qm Start \
        && git update-ref refs/remotes/origin/main HEAD && git checkout -qb topic";
    assert!(sandbox.command("sh", &["-c", script]).status().unwrap().success());
    sandbox.save(&edited(&sandbox).bash("pytest -q", 0, GREEN).say("All tests pass."));
    sandbox
}

#[test]
#[cfg(unix)]
fn every_command_in_a_code_block_runs() {
    let mut ran = 0;
    for page in pages() {
        let sandbox = lived_in();
        for command in page.commands().iter().filter(|command| !is_synopsis(command)) {
            // What follows a pipe or a redirection is not sayso's.
            let own_part = command.split(['|', '>']).next().unwrap();
            let script = format!("RANGE=main..HEAD; \"$0\" {}", own_part.strip_prefix("sayso ").unwrap());
            let output = sandbox.command("sh", &["-c", &script, env!("CARGO_BIN_EXE_sayso")]).output().unwrap();
            let worked = output.status.code().is_some_and(|status| status < WRONG_USAGE);
            assert!(worked, "{:?}: `{command}`: {output:?}", page.path);
            ran += 1;
        }
    }
    assert!(ran >= 15, "only {ran} commands were found");
}

#[test]
fn every_command_and_flag_that_is_named_exists() {
    let sandbox = Sandbox::new();
    let top = help(&sandbox, &[]);
    for page in pages() {
        for mention in page.commands().into_iter().chain(page.code_spans()) {
            let Some(arguments) = mention.strip_prefix("sayso ") else { continue };
            let own_part = arguments.split(" -- ").next().unwrap().split(" | ").next().unwrap();
            let mut words = own_part.split([' ', '|']);
            let command = words.next().unwrap();
            if !command.starts_with(char::is_lowercase) {
                continue;
            }
            assert!(subcommands(&top).contains(&command), "{:?}: `{mention}`", page.path);
            let mut known = help(&sandbox, &[command]);
            let has_inner = !subcommands(&known).is_empty();
            if let Some(inner) = words.next().filter(|word| has_inner && word.starts_with(char::is_lowercase)) {
                known = help(&sandbox, &[command, inner]);
            }
            assert!(flags(own_part).is_subset(&flags(&known)), "{:?}: `{mention}`", page.path);
        }
    }
}

#[test]
fn every_command_and_flag_is_named() {
    let sandbox = Sandbox::new();
    let manual: String =
        pages().into_iter().filter(|page| !page.path.ends_with("CHANGELOG.md")).map(|page| page.text).collect();
    let named = flags(&manual);
    for command in subcommands(&help(&sandbox, &[])) {
        assert!(manual.contains(&format!("sayso {command}")) || manual.contains(&format!("|{command} ")), "{command}");
        for flag in flags(&help(&sandbox, &[command])) {
            assert!(flag == "--help" || named.contains(flag), "sayso {command} {flag}");
        }
    }
}

#[test]
fn the_table_of_checks_is_the_program_s_list() {
    let explained = String::from_utf8(Sandbox::new().sayso(&["explain"]).stdout).unwrap();
    let checks: BTreeSet<_> = explained.lines().filter(|line| line.contains('-') && !line.contains(' ')).collect();
    let page = page("docs/checks.md");
    let section = page.text.split("\n## ").find(|section| section.starts_with("The checks")).unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    assert_eq!(rows.collect::<BTreeSet<_>>(), checks);
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        for link in page.links().iter().filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            assert!(target.exists(), "{:?}: {link}", page.path);
            let has_heading = heading.is_empty() || Page::read(target).anchors().iter().any(|name| name == heading);
            assert!(has_heading, "{:?}: {link}", page.path);
        }
    }
}
