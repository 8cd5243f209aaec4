//! Turns the syntax tree into steps, following `cd`, `set` and plain assignments.

use super::programs::{PROGRAMS, launch};
use super::syntax::{Body, Join, Node, Redirect, parse};
use super::words::Word;
use super::{MAX_STEPS, Sink, Stderr, Step, Words};
use crate::base::paths;

const MAX_NESTED_SHELLS: usize = 4;
const MAX_WORD_BYTES: usize = 4096;
/// Only the latest assignments are expanded.
const MAX_VARIABLES: usize = 32;
const MAX_EXPORTS: usize = 64;

#[derive(Clone, Default)]
struct Shell {
    dir: String,
    pipefail: bool,
    errexit: bool,
    variables: Vec<(String, String)>,
    exported: Vec<(String, String)>,
    depth: usize,
}

pub fn flatten(line: &str, dir: &str, powershell: bool) -> Option<Vec<Step>> {
    Shell { dir: dir.to_owned(), ..Shell::default() }.line(line, powershell)
}

impl Shell {
    fn line(&mut self, line: &str, powershell: bool) -> Option<Vec<Step>> {
        let parsed = parse(line, powershell)?;
        self.list(parsed.nodes, &parsed.inputs)
    }

    fn list(&mut self, nodes: Vec<Node>, inputs: &[String]) -> Option<Vec<Step>> {
        let mut steps: Vec<Step> = Vec::new();
        // The steps of the current pipeline, and those of its latest stage that is not a filter.
        let (mut pipeline, mut producer) = (0, 0);
        for node in nodes {
            let join = if node.join == Join::Then && self.errexit && !steps.is_empty() { Join::And } else { node.join };
            let mut own = self.node(node, inputs)?;
            if let ([only], Join::Then, [first]) = (&own[..], join, &mut steps[pipeline..])
                && only.words == ["exit", "${PIPESTATUS[0]}"]
            {
                first.exit_hidden = false;
                break;
            }
            if join != Join::Pipe {
                pipeline = steps.len();
            } else if let [stage] = &mut own[..] {
                steps[pipeline..].iter_mut().for_each(|step| step.exit_hidden |= !self.pipefail);
                let fed = &mut steps[producer..];
                if PROGRAMS.filters.matches(&stage.words) {
                    for step in fed.iter_mut().filter(|step| step.stdout == Sink::Shown) {
                        step.filters.push(stage.words.to_vec());
                        step.stdout = stage.stdout.clone();
                    }
                    continue;
                }
                if let [only] = fed {
                    stage.stdin = only.printed().or(only.stdin.clone().filter(|_| only.words == ["cat"]));
                }
                fed.iter_mut().for_each(|step| step.stdout = Sink::Captured);
            } else {
                steps[pipeline..].iter_mut().for_each(|step| (step.exit_hidden, step.stdout) = (true, Sink::Captured));
            }
            if let Some(first) = own.iter_mut().find(|step| !step.conditional) {
                first.join = join;
            }
            // `a || { b; c; }`: nothing tells whether c ran.
            if join == Join::Or {
                for step in own.iter_mut().skip_while(|step| step.conditional).skip(1) {
                    (step.conditional, step.continues_alternative) = (true, true);
                }
            }
            producer = steps.len();
            if steps.is_empty() {
                steps = own
            } else {
                steps.extend(own)
            }
            if steps.len() > MAX_STEPS {
                return None;
            }
        }
        Some(steps)
    }

    fn node(&mut self, node: Node, inputs: &[String]) -> Option<Vec<Step>> {
        let mut steps = match node.body {
            Body::Words(words) => self.words(words, inputs)?,
            Body::Group { nodes, subshell: true } => self.clone().list(nodes, inputs)?,
            Body::Group { nodes, subshell: false } => self.list(nodes, inputs)?,
            Body::Branch { nodes, repeats } => {
                let mut steps = self.list(nodes, inputs)?;
                steps.iter_mut().for_each(|step| (step.conditional, step.repeats) = (true, step.repeats | repeats));
                // The branch as a whole has an exit code, and it belongs to none of its parts.
                steps.push(Step { words: Words::one("test"), dir: self.dir.clone(), ..Step::default() });
                steps
            }
        };
        for step in steps.iter_mut().filter(|step| step.stdout == Sink::Shown) {
            step.background |= node.background;
            step.exit_hidden |= node.negated;
            for redirect in &node.redirects {
                self.redirect(step, redirect, inputs);
            }
        }
        steps.iter_mut().for_each(|step| step.background |= node.background);
        Some(steps)
    }

    fn redirect(&self, step: &mut Step, redirect: &Redirect, inputs: &[String]) {
        match redirect {
            Redirect::MergeStderr => step.stderr = Stderr::WithStdout,
            Redirect::Input(input) => step.stdin = Some(inputs[*input].clone()),
            Redirect::Output { stdout: false, stderr, .. } => {
                step.stderr = if *stderr { Stderr::Lost } else { step.stderr }
            }
            Redirect::Output { stderr, append, target, .. } => {
                step.stdout = match target.as_str() {
                    "/dev/null" | "$null" | "NUL" | "nul" => Sink::Discarded,
                    "/dev/stderr" | "/dev/stdout" => Sink::Shown,
                    _ => Sink::File { path: paths::join(&self.dir, &self.expand(target)), append: *append },
                };
                step.stderr = if *stderr { Stderr::WithStdout } else { Stderr::Shown };
            }
            Redirect::Other => {}
        }
    }

    fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, value) in self.variables.iter().rev().take(MAX_VARIABLES) {
            if text.len() < MAX_WORD_BYTES && text.contains('$') && crate::base::text::has_word(&text, name) {
                text = text.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value);
            }
        }
        text
    }

    fn words(&mut self, mut words: Vec<Word>, inputs: &[String]) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        for word in words.iter_mut().filter(|word| !word.substitutions.is_empty()) {
            steps.extend(self.clone().list(std::mem::take(&mut word.substitutions), inputs)?);
        }
        steps.iter_mut().for_each(|step| (step.conditional, step.stdout) = (true, Sink::Captured));

        let mut step = Step { dir: self.dir.clone(), env: self.exported.clone(), ..Step::default() };
        let expanded = words.into_iter().map(|word| {
            let text = if word.expands { self.expand(&word.text) } else { word.text };
            step.expands |= word.expands && text.contains(['$', '`']);
            text
        });
        let mut words: Vec<String> = expanded.collect();
        let mut start = 0;
        while let rest @ [first, ..] = &words[start..] {
            if let Some(pair) = assignment(first) {
                step.env.push(pair);
                start += 1;
            } else if let Some(launcher) = launch(rest) {
                step.launchers.extend_from_slice(&rest[..launcher.length]);
                step.exit_hidden |= launcher.hides_exit;
                start += launcher.length;
            } else {
                break;
            }
        }
        if start > 0 {
            words.drain(..start);
        }
        if words.get(1).is_some_and(|word| word.starts_with('+')) && PROGRAMS.takes_toolchain.matches(&words) {
            words.remove(1);
        }
        step.words = words.into();

        let script = step
            .arguments()
            .iter()
            .position(|flag| flag.starts_with('-') && !flag.starts_with("--") && flag.ends_with('c'));
        if let ("bash" | "sh" | "zsh" | "dash", Some(flag)) = (step.program(), script)
            && let Some(script) = step.arguments().get(flag + 1).filter(|_| self.depth < MAX_NESTED_SHELLS)
        {
            let mut inner =
                Self { dir: self.dir.clone(), exported: step.env.clone(), depth: self.depth + 1, ..Self::default() };
            inner.pipefail = step.has("pipefail");
            steps.extend(inner.line(script, false)?);
            return Some(steps);
        }
        match step.program() {
            "" => {
                self.variables
                    .extend(step.env.drain(self.exported.len()..).filter(|(_, value)| value.len() < MAX_WORD_BYTES));
                if steps.is_empty() {
                    return Some(steps);
                }
                step.words = Words::one("test");
            }
            "export" if self.exported.len() < MAX_EXPORTS => {
                self.exported.extend(step.arguments().iter().filter_map(|word| assignment(word)));
                self.variables.extend(step.arguments().iter().filter_map(|word| assignment(word)));
            }
            "cd" | "pushd" | "Set-Location" | "Push-Location" => match step.operands().next() {
                // Agents use a substitution to go to the top of the repository, which we can't compute.
                Some(target) if target.contains("$(") => {}
                Some(target) => self.dir = paths::join(&self.dir, target),
                None => {}
            },
            "set" => {
                self.pipefail |= step.has("pipefail") && !step.has("+o");
                let sets = |sign| step.arguments().iter().any(|flags| flags.starts_with(sign) && flags.contains('e'));
                self.errexit = (self.errexit || sets('-')) && !sets('+');
            }
            _ => {}
        }
        steps.push(step);
        Some(steps)
    }
}

fn assignment(word: &str) -> Option<(String, String)> {
    let equals = word.bytes().position(|byte| byte == b'=')?;
    let (name, value) = (&word[..equals], &word[equals + 1..]);
    let name = name.strip_prefix("$env:").unwrap_or(name);
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name.then(|| (name.to_owned(), value.to_owned()))
}
