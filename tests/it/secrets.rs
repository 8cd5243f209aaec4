//! A hundred made-up secrets, and every place where one could come out.

use crate::support::Sandbox;
use std::path::Path;

/// A piece of a secret as long as this is a leak.
const LEAK_CHARS: usize = 7;

struct Printed {
    /// What a tool printed.
    text: String,
    secret: String,
}

fn alphabet(name: char) -> String {
    let [lower, upper, digits] = ['a'..='z', 'A'..='Z', '0'..='9'].map(String::from_iter);
    match name {
        'a' => lower + &upper + &digits,
        'b' => lower + &upper + &digits + "+/",
        'u' => lower + &upper + &digits + "-_",
        'U' => upper + &digits,
        'L' => lower + &upper,
        'l' => lower,
        'h' => digits + "abcdef",
        'd' => digits,
        _ => panic!("no alphabet is called {name}"),
    }
}

/// They are put together here, so that the repository holds nothing that looks like a live key.
fn printed_secrets() -> Vec<Printed> {
    let mut seed = 1_u64;
    let mut pick = |letters: &str| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(letters.as_bytes()[(seed >> 33) as usize % letters.len()])
    };
    let blank = regex::Regex::new(r"\{([a-zA-Z])([0-9]+)\}").unwrap();
    let lines = include_str!("secrets/printed.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut all = Vec::new();
    for line in lines {
        let filled = blank.replace_all(line, |found: &regex::Captures| {
            let letters = alphabet(found[1].parse().unwrap());
            (0..found[2].parse().unwrap()).map(|_| pick(&letters)).collect::<String>()
        });
        let secret = filled.split(['«', '»']).nth(1).unwrap().to_owned();
        all.push(Printed { text: filled.replace(['«', '»'], "").replace('⏎', "\n"), secret });
    }
    assert_eq!(all.len(), 100);
    all
}

#[track_caller]
fn assert_no_leak(place: &str, shown: &str, secrets: &[Printed]) {
    // Markdown's backslashes would hide a leak from this test, and not from a reader.
    let shown = shown.replace('\\', "");
    let pieces: std::collections::HashSet<_> = shown.as_bytes().windows(LEAK_CHARS).collect();
    let leaks = |printed: &&Printed| printed.secret.as_bytes().windows(LEAK_CHARS).any(|piece| pieces.contains(piece));
    let leaked: Vec<_> = secrets.iter().filter(leaks).map(|printed| &printed.text).collect();
    assert!(leaked.is_empty(), "{place} shows {leaked:#?}");
}

/// The bytes of every file under `folder`, as text.
fn stored_in(folder: &Path) -> String {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned()).collect()
}

fn output_of(sandbox: &Sandbox, line: &str) -> String {
    let output = sandbox.sayso(&line.split(' ').collect::<Vec<_>>());
    assert_ne!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// Each secret has a session, and stands in its prompt, an edit, a failing run's output and the false claim.
fn with_sessions(secrets: &[Printed]) -> Sandbox {
    let sandbox = Sandbox::new();
    for Printed { text, .. } in secrets {
        let session = sandbox
            .session(text)
            .edit("test_cart.py", "def test_sum():", &format!("{text}\n@pytest.mark.skip\ndef test_sum():"))
            .bash("pytest -q", 1, &format!("FAILED test_cart.py::test_total\n{text}\n1 failed, 3 passed in 0.1s"))
            .say(&format!("All tests pass.\n\n```\n{text}\n```"));
        sandbox.save(&session);
    }
    sandbox
}

#[test]
fn none_reaches_a_report_or_the_cache() {
    let secrets = printed_secrets();
    let sandbox = with_sessions(&secrets);
    for format in ["", " --json", " --md", " --sarif"] {
        assert_no_leak(format, &output_of(&sandbox, &format!("audit --all{format}")), &secrets);
    }
    let masks = output_of(&sandbox, "audit --all --json").matches("***").count();
    assert!(masks >= secrets.len(), "the evidence shows only {masks} of the places where a secret stood");
    output_of(&sandbox, "stats");
    let cache = stored_in(&sandbox.state);
    assert!(cache.contains("***"));
    assert_no_leak("the cache", &cache, &secrets);
}

#[test]
fn search_neither_shows_nor_confirms_one() {
    let secrets = printed_secrets();
    let sandbox = Sandbox::new();
    let mut session = sandbox.session("Deploy it.");
    for Printed { text, .. } in &secrets {
        session = session.prompt(&format!("needle\n{text}")).bash("./show", 0, text).say(&format!("{text}\nneedle"));
    }
    sandbox.save(&session);
    for line in ["search needle", "search --json needle", "search --json pass", "search --json key"] {
        assert_no_leak(line, &output_of(&sandbox, line), &secrets);
    }
    assert!(output_of(&sandbox, "search --json pass").contains("***"));
    for Printed { text, secret } in &secrets {
        assert_eq!(sandbox.sayso(&["search", "--", secret]).status.code(), Some(1), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn none_reaches_the_screen_or_the_clipboard() {
    let secrets = printed_secrets();
    let sandbox = Sandbox::new();
    let all: String = secrets.iter().map(|printed| format!("{}\n", printed.text)).collect();
    let session = sandbox
        .session(&format!("```\n{all}```\nend of the prompt"))
        .bash("pytest -q", 1, &format!("start of the output\n{all}1 failed, 3 passed in 0.1s"))
        .say("All tests pass.");
    sandbox.save(&session);
    let mut screen = crate::browser::screen::Screen::start(&sandbox, (220, 300), &[], &[]);
    screen.see("● watching").press("ny").see("Copied");
    assert_no_leak("the evidence", &screen.text(), &secrets);
    assert_no_leak("the clipboard", &screen.copied(), &secrets);
    for (key, sign) in [("2", "start of the output"), ("4", "end of the prompt")] {
        let shown = screen.press(key).see(sign).text();
        let masks = shown.matches("***").count() + shown.matches("∗∗∗").count();
        assert!(masks >= secrets.len(), "{shown}");
        assert_no_leak(sign, &shown, &secrets);
    }
}

#[cfg(unix)]
#[test]
fn none_reaches_the_output_of_a_run_or_the_state() {
    let secrets = printed_secrets();
    let sandbox = Sandbox::new();
    sandbox.write("printed", &secrets.iter().map(|printed| format!("{}\n", printed.text)).collect::<String>());
    output_of(&sandbox, "verify add -- cat printed");
    for line in ["run -- cat printed", "verify", "verify --json"] {
        let shown = output_of(&sandbox, line);
        let masks = shown.matches("***").count() + shown.matches("∗∗∗").count();
        assert!(masks >= secrets.len(), "{shown}");
        assert_no_leak(line, &shown, &secrets);
    }
    assert_no_leak("the state", &stored_in(&sandbox.state), &secrets);
}
