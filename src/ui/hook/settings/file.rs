//! Reads a settings file that belongs to the user.

use crate::host::files::Files;
use crate::ui::hook::Error;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use std::io::ErrorKind;
use std::path::Path;

const MAX_BYTES: u64 = 16 << 20;
pub const BOM: &str = "\u{feff}";

/// JSON with comments. Anything looser is a mistake that the client would trip on too.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The text as it is stored, or nothing if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Error> {
    let bytes = match Files::default().bytes(path, MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        result => result?,
    };
    let has_wide_mark = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    if has_wide_mark || bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err("it is saved as UTF-16; save it as UTF-8".into());
    }
    Ok(Some(String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8")?))
}

pub(super) fn parse(text: &str) -> Result<CstRootNode, Error> {
    let parsed = CstRootNode::parse(text.trim_start_matches(BOM), &SYNTAX);
    Ok(parsed.map_err(|error| format!("it does not parse as settings ({error})"))?)
}

/// A client's settings, to look something up in. A file that can't be read sets nothing.
pub fn values(path: &Path) -> Value {
    let text = read(path).ok().flatten().unwrap_or_default();
    if path.extension().is_some_and(|extension| extension == "toml") {
        return toml::from_str(text.trim_start_matches(BOM)).unwrap_or_default();
    }
    parse(&text).ok().and_then(|root| root.to_serde_value()).unwrap_or_default()
}
