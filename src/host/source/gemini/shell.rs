//! How a shell command ended, which the client says only in words.

use crate::base::assets::regex;
use crate::base::text::{between, number_after};
use crate::host::source::builder::Builder;
use crate::host::source::json::{Damage, Json};
use crate::record::timeline::{Command, EventKind, Exit};

pub fn command(builder: &mut Builder, call: Json, response: Json) -> Result<(), Damage> {
    let arguments = call.get("args");
    let dir = arguments.any_of(&["dir_path", "directory"]).string().unwrap_or_default();
    let mut command = builder.new_command(&arguments.need("command")?, &dir);
    match call.word("status") {
        "success" => finished(&mut command, &response.need("output")?, call.get("resultDisplay").string().as_deref()),
        "cancelled" | "error" => {
            let error = response.any_of(&["output", "error"]).string().unwrap_or_default();
            if regex!("(?i)denied|not allow|policy|rejected|blocked|not found in").is_match(&error) {
                command.exit = Exit::NotRun;
            } else {
                (command.output, command.exit) = (error.into_owned(), Exit::Killed);
            }
        }
        _ => {}
    }
    builder.push(EventKind::from(command));
    Ok(())
}

/// The list of background processes is the only place that has their exit codes.
pub fn background_exits(builder: &mut Builder, list: &str) {
    for found in regex!(r"(?m)\[PID (\d+)\] EXITED.*\(Exit Code: (\d+)\)").captures_iter(list) {
        builder.followup(found[1].to_owned(), String::new(), true, found[2].parse().map_or(Exit::Error, Exit::Code));
    }
}

fn finished(command: &mut Command, text: &str, display: Option<&str>) {
    let text = text.trim().trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>").trim();
    let first_line = text.lines().next().unwrap_or_default();
    if first_line.starts_with("Command") && first_line.contains("background") && !first_line.starts_with("Command:") {
        command.task = number_after(first_line, "PID:").map(|pid| pid.to_string());
        return;
    }
    let body = text.strip_prefix("Output:").or_else(|| text.split_once("\nOutput:").map(|(_, body)| body));
    let Some(mut body) = body.filter(|_| !first_line.starts_with("Command was")) else {
        (command.output, command.exit) = (text.to_owned(), Exit::Killed);
        return;
    };
    command.exit = Exit::Code(0);
    // Read from the end and in the client's order, since the output may hold such lines too.
    for label in ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"] {
        let Some((rest, value)) =
            body.rsplit_once('\n').and_then(|(rest, last)| Some((rest, last.strip_prefix(label)?)))
        else {
            continue;
        };
        body = rest;
        command.exit = match (label, value.parse::<i32>()) {
            ("Signal: ", _) if !matches!(value, "0" | "(none)") => Exit::Killed,
            ("Exit Code: ", Ok(code)) if command.exit != Exit::Killed => Exit::Code(code),
            ("Exit Code: ", Err(_)) => Exit::Killed,
            _ => command.exit,
        };
    }
    let shortened = between(text, "Output too large", "\n").is_some();
    command.cut.middle = shortened && display.is_none();
    let body = body.strip_prefix(' ').unwrap_or(body);
    command.output = display.filter(|_| shortened).unwrap_or(if body == "(empty)" { "" } else { body }).to_owned();
}
