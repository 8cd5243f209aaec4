//! Parts the person's words from the tagged blocks that editors and wrappers put round them.

/// Blocks with standing rules for the agent.
const INSTRUCTION_TAGS: [&str; 4] = ["system_instruction", "system-instruction", "user_instructions", "skill"];
/// Blocks that only tell the agent where it is.
const CONTEXT_TAGS: [&str; 9] = [
    "system-reminder",
    "system_reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "attached_files",
    "environment_context",
    "user-prompt-submit-hook",
    "timestamp",
];

pub struct Message<'a> {
    pub instructions: Vec<&'a str>,
    pub typed: &'a str,
}

impl<'a> Message<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut message = Self { instructions: Vec::new(), typed: text.trim() };
        while let Some((tag, inside, rest)) = leading_block(message.typed) {
            if INSTRUCTION_TAGS.contains(&tag) {
                message.instructions.push(inside);
            }
            message.typed = rest.trim_start();
        }
        if let Some((typed, _)) = message.typed.split_once("<system-reminder>") {
            message.typed = typed.trim_end();
        }
        message
    }
}

/// The tag of a known block that opens `text`, what it holds, and what follows it.
fn leading_block(text: &str) -> Option<(&str, &str, &str)> {
    let (opening, rest) = text.strip_prefix('<')?.split_once('>')?;
    let tag = opening.split(' ').next().filter(|tag| INSTRUCTION_TAGS.contains(tag) || CONTEXT_TAGS.contains(tag))?;
    let (inside, rest) = rest.split_once(&format!("</{tag}>")).unwrap_or((rest, ""));
    Some((tag, inside, rest))
}
