//! Plain aligned tables.

use std::io::{self, Write};

use comfy_table::{Table, presets};

use super::palette::STRONG;
use super::text::printable;

/// Writes a header and one line a row, with no borders, so that `grep` and `awk` work on it.
pub fn write(
    out: &mut dyn Write,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    let mut lines = table.lines();
    writeln!(out, "{STRONG}{}{STRONG:#}", lines.next().unwrap_or_default().trim_end())?;
    lines.try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}
