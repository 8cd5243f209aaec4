//! Reads tool calls out of the JavaScript that Codex runs in "code mode". Only literal arguments can be read.

use crate::base::assets::regex;

/// The name of each tool that the script calls, with the source from its arguments on.
pub fn calls(script: &str) -> Vec<(&str, &str)> {
    let found = regex!(r"\btools\.(\w+)\(").captures_iter(script);
    found.filter_map(|call| Some((call.get(1)?.as_str(), &script[call.get(0)?.end()..]))).collect()
}

/// The value of `key` in the object that opens `arguments`, if it is one string or one number.
pub fn field(arguments: &str, key: &str) -> Option<String> {
    let mut rest = arguments.trim_start().strip_prefix('{')?;
    loop {
        let (name, after) = rest.split_once(':')?;
        let (value, after) = literal(after.trim_start())?;
        let after = after.trim_start();
        if name.trim().trim_matches(['"', '\'']) == key {
            return after.starts_with([',', '}']).then_some(value);
        }
        rest = after.strip_prefix(',')?;
    }
}

/// The string or bare word that opens `source`, and what follows it.
pub fn literal(source: &str) -> Option<(String, &str)> {
    let Some(quote) = source.chars().next().filter(|c| matches!(c, '"' | '\'' | '`')) else {
        let (word, rest) = source.split_at(source.find([',', '}'])?);
        return regex!(r"^(?:\d+|true|false)\s*$").is_match(word).then(|| (word.trim().to_owned(), rest));
    };
    let mut value = String::new();
    let mut chars = source[1..].chars();
    loop {
        match chars.next()? {
            c if c == quote => return Some((value, chars.as_str())),
            '$' if quote == '`' && chars.as_str().starts_with('{') => return None,
            '\\' => value.push(match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'u' => char::from_u32(u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok()?)?,
                other => other,
            }),
            c => value.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_command_is_read() {
        let command = |script| field(calls(script)[0].1, "cmd");
        assert_eq!(command(r#"await tools.exec_command({"tty":true, cmd:"a \"b\"\nc"})"#).unwrap(), "a \"b\"\nc");
        assert_eq!(command("tools.exec_command({cmd:`pytest ${file}`})"), None);
        assert_eq!(command("tools.exec_command({cmd:'pytest ' + file})"), None);
        assert_eq!(command("tools.exec_command({cmd: command, workdir: '/'})"), None);
    }
}
