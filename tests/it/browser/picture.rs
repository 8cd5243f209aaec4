//! Makes the README's picture from the real screen: `cargo test --test it picture -- --ignored`.

use super::screen::Screen;
use crate::support::Sandbox;
use vt100::{Cell, Color};

const SIZE: (u16, u16) = (120, 36);
const CELL: (u16, u16) = (9, 19);
const MARGIN: u16 = 14;
const BACKGROUND: &str = "#15171c";
const FAINT: &str = "#7d8590";

fn colour(cell: &Cell) -> &'static str {
    match cell.fgcolor() {
        Color::Idx(1) => "#ff7b72",
        Color::Idx(2) => "#56d364",
        Color::Idx(30) => "#008787",
        Color::Idx(32) => "#0087d7",
        Color::Idx(133) => "#af5faf",
        Color::Idx(136) => "#af8700",
        Color::Idx(117) => "#87d7ff",
        Color::Idx(123) => "#87ffff",
        Color::Idx(219) => "#ffafff",
        Color::Idx(222) => "#ffd787",
        _ if cell.dim() => FAINT,
        _ => "#dde3ea",
    }
}

fn tint(cell: &Cell) -> Option<&'static str> {
    match cell.bgcolor() {
        Color::Idx(22) => Some("#005f00"),
        Color::Idx(28) => Some("#008700"),
        Color::Idx(52) => Some("#5f0000"),
        Color::Idx(124) => Some("#af0000"),
        _ => None,
    }
}

/// Borders are drawn as lines, since no font joins them at every line height.
fn border(symbol: &str, x: u16, y: u16) -> Option<String> {
    let (width, height) = CELL;
    let arms = [
        ("─┐┘┤┬┴┼", (0, height / 2)),
        ("─┌└├┬┴┼", (width, height / 2)),
        ("│└┘├┤┴┼", (width / 2, 0)),
        ("│┌┐├┤┬┼", (width / 2, height)),
    ];
    let arms = arms.iter().filter(|(symbols, _)| !symbol.is_empty() && symbols.contains(symbol));
    let ends: Vec<_> = arms.map(|(_, (right, down))| format!("{} {}", x + right, y + down)).collect();
    match &ends[..] {
        [] => None,
        [one, other] if "─│".contains(symbol) => Some(format!("M{one} {other}")),
        _ => Some(ends.iter().map(|end| format!("M{} {} {end}", x + width / 2, y + height / 2)).collect()),
    }
}

fn svg(screen: &vt100::Screen) -> String {
    let (mut borders, mut body) = (String::new(), String::new());
    for row in 0..SIZE.1 {
        let y = MARGIN + row * CELL.1;
        let cells: Vec<_> =
            (0..SIZE.0).filter_map(|column| Some((MARGIN + column * CELL.0, screen.cell(row, column)?))).collect();
        let look = |cell: &Cell| (colour(cell), cell.bold(), cell.italic(), cell.inverse(), tint(cell));
        for run in cells.chunk_by(|(_, one), (_, other)| look(one) == look(other)) {
            let (ink, bold, italic, inverse, tint) = look(run[0].1);
            let (fill, paper) = if inverse { (BACKGROUND, Some(ink)) } else { (ink, tint) };
            if let Some(paper) = paper {
                let (x, width, height) = (run[0].0, run.len() as u16 * CELL.0, CELL.1);
                body +=
                    &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{paper}\"/>\n");
            }
            let mut letters = String::new();
            for (x, cell) in run.iter().filter(|(_, cell)| !cell.contents().trim().is_empty()) {
                match border(cell.contents(), *x, y) {
                    Some(path) => borders += &path,
                    // Each letter is placed, so that the columns hold in any font.
                    None => {
                        let letter = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
                        letters += &format!("<tspan x=\"{x}\">{letter}</tspan>");
                    }
                }
            }
            if !letters.is_empty() {
                let weight = if bold { " font-weight=\"bold\"" } else { "" };
                let slant = if italic { " font-style=\"italic\"" } else { "" };
                body += &format!("<text y=\"{}\" fill=\"{fill}\"{weight}{slant}>{letters}</text>\n", y + 14);
            }
        }
    }
    let (width, height) = (SIZE.0 * CELL.0 + 2 * MARGIN, SIZE.1 * CELL.1 + 2 * MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"15\">\n\
         <title>sayso demo: a caught finding beside its evidence</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n\
         <path d=\"{borders}\" fill=\"none\" stroke=\"#4a515b\"/>\n{body}</svg>\n"
    )
}

#[test]
#[ignore = "writes docs/screen.svg"]
fn the_readme_s_picture() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::start(&sandbox, SIZE, &["demo"], &[]);
    screen.see("● watching").press("n").see("▸✗ CAUGHT").lose("o order");
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/screen.svg"), svg(screen.parser.screen())).unwrap();
}
