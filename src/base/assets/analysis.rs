//! Works out the literal text that every match of a pattern holds. The build script does this for the data files.

use regex_syntax::hir::{Class, Hir, HirKind, literal};

/// A shorter piece is in any text.
const SHORTEST_PIECE: usize = 2;
/// Spaces are everywhere, so they stay only round a piece that is shorter than this.
const TELLING_PIECE: usize = 4;
/// What even the commonest byte adds to a piece's rarity.
const RARITY_OF_ANY_BYTE: usize = 48;
/// How many letters of a word in any case are spelled out in each way.
const LETTERS_SPELLED: usize = 3;

/// A match holds at least one of them.
type Pieces = Vec<Vec<u8>>;

/// Nothing if some match needs no literal text.
pub fn pieces(pattern: &Hir) -> Option<Pieces> {
    match pattern.kind() {
        HirKind::Literal(literal) => {
            let trimmed = literal.0.trim_ascii();
            let piece = if (1..TELLING_PIECE).contains(&trimmed.len()) { &literal.0 } else { trimmed };
            (piece.len() >= SHORTEST_PIECE).then(|| vec![piece.to_vec()])
        }
        HirKind::Capture(group) => pieces(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => pieces(&repeated.sub),
        HirKind::Alternation(choices) => Some(choices.iter().map(pieces).collect::<Option<Vec<_>>>()?.concat()),
        HirKind::Concat(parts) => {
            let of_a_word = parts.windows(LETTERS_SPELLED).filter_map(spellings);
            parts.iter().filter_map(pieces).chain(of_a_word).max_by_key(least_rarity)
        }
        _ => None,
    }
}

/// The higher it is, the fewer lines hold one of the pieces by chance.
fn least_rarity(pieces: &Pieces) -> Option<usize> {
    let of_byte = |byte: &u8| RARITY_OF_ANY_BYTE + usize::from(u8::MAX - literal::rank(*byte));
    pieces.iter().map(|piece| piece.iter().map(of_byte).sum()).min()
}

/// Every way to write these letters, if each may be in either case.
fn spellings(letters: &[Hir]) -> Option<Pieces> {
    let mut words = vec![Vec::new()];
    for letter in letters {
        let HirKind::Class(Class::Bytes(class)) = letter.kind() else { return None };
        let [upper, lower] = class.ranges() else { return None };
        if upper.len() > 1 || lower.len() > 1 {
            return None;
        }
        let longer = |word: &Vec<u8>| [upper, lower].map(|case| [word, &[case.start()][..]].concat());
        words = words.iter().flat_map(longer).collect();
    }
    Some(words)
}

pub fn can_hold_line_break(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Bytes(class)) => class.iter().any(|range| (range.start()..=range.end()).contains(&b'\n')),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        other => other.subs().iter().any(can_hold_line_break),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(pattern: &str) -> Hir {
        crate::base::assets::syntax::parse(&[pattern.to_owned()]).unwrap()
    }

    fn pieces_of(pattern: &str) -> Option<Vec<String>> {
        Some(pieces(&parsed(pattern))?.into_iter().map(|piece| String::from_utf8(piece).unwrap()).collect())
    }

    #[test]
    fn each_choice_gives_its_rarest_piece() {
        assert_eq!(pieces_of(r"ok \d+ passed|(FAIL)+").unwrap(), ["passed", "FAIL"]);
        assert_eq!(pieces_of(r"ok \d+").unwrap(), ["ok "]);
        assert!(pieces_of("(?i)converted").unwrap().contains(&"onv".to_owned()));
        assert_eq!(pieces_of("> .*").unwrap(), ["> "]);
        assert_eq!(pieces_of("(?i)fail").unwrap(), ["FAI", "FAi", "FaI", "Fai", "fAI", "fAi", "faI", "fai"]);
    }

    #[test]
    fn text_that_a_match_can_do_without_is_not_required() {
        for pattern in [r"passed|\d+", r"\d(?:passed)?", "(?:passed)*", "[a-c][0-9][a-c]", "a", "  "] {
            assert_eq!(pieces_of(pattern), None, "{pattern}");
        }
    }

    #[test]
    fn a_class_can_hold_a_line_break() {
        assert!([r"a\s+b", r"a[^:]b", r"(a\nb)?"].iter().all(|pattern| can_hold_line_break(&parsed(pattern))));
        assert!(!can_hold_line_break(&parsed(r"a.*\S b")));
    }
}
