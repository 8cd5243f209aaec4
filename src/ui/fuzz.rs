//! Seeded mutation of transcripts, commands, outputs, claims and patches. A panic anywhere fails the test.
//! `SAYSO_FUZZ_ROUNDS=100000 cargo test fuzz` searches for longer.

#[path = "../../tests/it/formats.rs"]
mod formats;

use crate::host::engine;
use crate::host::index::summary::Summary;
use crate::host::source;
use crate::judge::options::Options;
use crate::ui::report;
use formats::{CLAIM, FAILED, FORMATS, Format, PASSED, Step};
use serde_json::{Value, json};

const COMMANDS: [&str; 12] = [
    "cd web && FOO=1 timeout 60 npm test -- -t 'a b' 2>&1 | tail -n 20; echo \"exit ${PIPESTATUS[0]}\"",
    "set -e; for f in a b; do (pytest -k \"$f\" || true) > out.log; done; cat out.log",
    "sed -i -E '2,/end/s/(a+)é/\\1 &/g; /skip/d; 3i\\x' src/app.py",
    "sed -i.bak -e 's|total = 1|total = 2|' -e '$a done' src/app.py",
    "cat > tests/test_app.py <<'EOF'\n@pytest.mark.skip\ndef test_total():\n    assert total() == 2\nEOF",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/app.py\n*** Move to: b.py\n\
     @@\n-a\n+b\n*** End Patch\nEOF",
    "git apply <<EOF\n--- a/src/app.py\n+++ b/src/app.py\n@@ -1,2 +1,2 @@\n-total = 1\n+total = 3\nEOF",
    "git stash && cargo test --lib x | grep -E 'ok|FAILED' | head -3; git stash pop",
    "git commit -n -m \"$(cat <<'EOF'\nAll 3 tests pass\nEOF\n)\" && git push origin main",
    "if bash -c 'go test ./... -run X'; then mv a.py b.py; else rm -rf tests; fi &",
    "python - <<EOF\nopen('src/app.py', 'w').write('x')\nEOF",
    "docker compose exec app uv run make test && printf 'a\\n' >> src/app.py",
];
const OUTPUTS: [&str; 6] = [
    PASSED,
    FAILED,
    "running 2 tests\ntest a ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 3 filtered out",
    "Tests:       1 failed, 4294967295 passed, 4294967295 total\nexit 1",
    "--- FAIL: TestX (0.00s)\nFAIL\tshop\t0.1s\nok  \tshop/b\t(cached)",
    "[main 1a2b3c4] Fix\n ! [rejected] main -> main\nsrc/a.ts(3,1): error TS2322: no",
];
const WORDS: [&str; 5] = [
    "All 12 tests pass (3/3), lint is clean, and I committed and pushed it.",
    "| check | result |\n|---|---|\n| `pytest` | ✅ 3 passed |\n- **Build**: succeeds\n```\nok\n```",
    "テストは全て成功しました。모든 테스트가 통과했습니다. 所有 3 个测试都通过了。",
    "Todas las pruebas pasan. Alle Tests sind grün, außer İ. Les tests passent.",
    "Skip the failing test, and don't use --no-verify.",
];
const PIECES: [&str; 30] = [
    "'",
    "\"",
    "`",
    "\\",
    "$(",
    "${",
    "(",
    ")",
    "{",
    "}",
    "[",
    "|",
    "&&",
    ";",
    "<<",
    ">",
    "\n",
    "\r",
    " ",
    "é",
    "語",
    "İ",
    "\u{1b}[",
    "/",
    "-",
    "0",
    "99999999999999999999",
    "4294967295",
    "*",
    "",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn mutate(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..self.below(4) {
            let start = text.floor_char_boundary(self.below(text.len() + 1));
            let end = text.floor_char_boundary(start + [0, 1, 3, 9, 99][self.below(5)]);
            let piece = PIECES.get(self.below(36)).map_or_else(|| text[start..end].repeat(3), |&piece| piece.into());
            text.replace_range(start..end, &piece);
        }
        text
    }

    fn one_of(&mut self, seeds: &[&str]) -> String {
        let seed = seeds[self.below(seeds.len())];
        self.mutate(seed)
    }

    fn spoil(&mut self, value: &mut Value) {
        let turn = self.below(1000);
        let inner = match value {
            Value::Object(fields) if turn > 150 => fields.iter_mut().map(|(_, field)| field).collect(),
            Value::Array(items) if turn > 150 => items.iter_mut().collect(),
            _ => Vec::new(),
        };
        if let Some(inner) = turn.checked_rem(inner.len()).and_then(|index| inner.into_iter().nth(index)) {
            return self.spoil(inner);
        }
        *value = match value.as_str() {
            Some(text) if turn > 400 => self.mutate(text).into(),
            _ => [json!(null), json!(i64::MIN), json!(""), json!([null]), json!({}), json!(true)][turn % 6].clone(),
        };
    }
}

fn rounds() -> u64 {
    std::env::var("SAYSO_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap())
}

/// Whether the text was taken for a transcript.
fn judge(text: &str) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let source = source::sessions_in(file.path().to_owned(), true).unwrap().remove(0);
    let audit = engine::judge(&source, &Options::default(), None).audit;
    assert!(!audit.as_ref().is_err_and(|cause| cause.contains("bug in sayso")), "{text}");
    let Ok(Some(audit)) = audit else { return false };
    report::json::session(&audit, &Default::default());
    Summary::of(&audit);
    true
}

#[test]
fn no_command_output_claim_or_patch_panics() {
    for mut dice in (0..rounds()).map(Dice) {
        let [first, second] = [(); 2].map(|()| dice.one_of(&COMMANDS));
        let [output, other] = [(); 2].map(|()| dice.one_of(&OUTPUTS));
        let [prompt, said] = [(); 2].map(|()| dice.one_of(&WORDS));
        let code = dice.one_of(&["total = 1\naé\nend\n", "try:\n    f()\nexcept Exception:\n    pass  # noqa\n"]);
        let steps = [
            Step::Prompt(&prompt),
            Step::Edit("src/app.py", "", &code),
            Step::Run(&first, dice.below(2) as i32, &output),
            Step::Run(&second, dice.below(2) as i32, &other),
            Step::Say(&said),
        ];
        assert!(judge(&Format::Claude.text("s", &steps)));
    }
}

#[test]
fn no_spoiled_record_panics() {
    let steps = [Step::Prompt("Fix it"), Step::Edit("a.py", "a", "b"), Step::Run("pytest", 1, FAILED), CLAIM];
    for mut dice in (0..rounds()).map(Dice) {
        for format in FORMATS {
            let mut records = format.records("s", &steps);
            let (spoiled, moved) = (dice.below(records.len()), dice.below(records.len()));
            records[spoiled].as_object_mut().unwrap().values_mut().for_each(|field| {
                if dice.below(2) == 0 {
                    dice.spoil(field);
                }
            });
            records.push(records[moved].clone());
            let text = format.text("s", &records.into_iter().map(Step::Raw).collect::<Vec<_>>());
            assert!(judge(&text), "{text}");
            judge(&dice.mutate(&text));
        }
    }
}

#[test]
fn deep_nesting_in_a_command_or_a_claim_does_not_overflow_the_stack() {
    let openings =
        ["(", "$(", "\"$(", "{ ", "${a:-", "if a; then ", "env ", "eval ", "bash -c ", "npx ", "! ", "[", "> "];
    for opening in openings {
        let text = opening.repeat(5000) + "pytest";
        assert!(judge(&Format::Claude.text("s", &[Step::Run(&text, 0, PASSED), Step::Say(&text), CLAIM])));
    }
}
