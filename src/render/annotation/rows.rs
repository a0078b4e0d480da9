//! Gathering a trace's tokens into rows, and labelling the rows as a tree.

use std::ops::Range;

use crate::wire::{FaultKind, Role, Span, Trace};

/// Tokens that are read together, such as a field's tag, length and value.
#[derive(Debug, Default)]
pub struct Row {
    pub span: Span,
    /// Indexes into the trace's tokens; none for a row that only opens a record.
    pub tokens: Range<usize>,
    pub depth: usize,
    /// Empty if the row goes on with an entry that an earlier row has named.
    pub label: String,
    /// Whether the fault is pointed out below this row.
    pub has_fault: bool,
}

/// With `one_token_each`, no tokens share a row.
pub fn gather(trace: &Trace, one_token_each: bool) -> Vec<Row> {
    let mut tree = Tree { trace, depths: vec![None; trace.entries.len()], rows: Vec::new() };
    let mut open_entry = None;
    let read = trace.tokens.iter().take_while(|token| token.role != Role::Unread).count();
    for (index, token) in trace.tokens[..read].iter().enumerate() {
        let stands_alone = matches!(
            token.role,
            Role::Prefix | Role::Frame | Role::End | Role::Compressed | Role::Folded
        );
        let follows_a_fold = trace.tokens[..index].last().is_some_and(|it| it.role == Role::Folded);
        let joins = (token.role == Role::Syntax && !follows_a_fold)
            || (open_entry == Some(token.entry) && !stands_alone && !one_token_each);
        match tree.rows.last_mut() {
            Some(row) if joins => (row.span.end, row.tokens.end) = (token.span.end, index + 1),
            _ => tree.push(token.entry, token.span, index..index + 1),
        }
        if token.role != Role::Syntax {
            open_entry = (!stands_alone && token.role != Role::Value).then_some(token.entry);
        }
    }
    let mut points_at_unread = false;
    if let Some(found) = &trace.fault {
        let offset = found.fault.offset();
        let is_about_the_rest = found.fault.kind() == FaultKind::Leftover
            || (found.entry == 0 && found.fault.span().is_empty());
        points_at_unread = is_about_the_rest
            && trace.tokens.get(read).is_some_and(|rest| rest.span.start == offset);
        let holder = tree.rows.iter().position(|row| row.span.range().contains(&offset));
        if holder.is_none() && !points_at_unread && open_entry != Some(found.entry) {
            tree.push(found.entry, Span::at(offset), 0..0);
        }
        let pointed_at = holder.unwrap_or(tree.rows.len().saturating_sub(1));
        if let Some(row) = tree.rows.get_mut(pointed_at) {
            row.has_fault = !points_at_unread;
        }
    }
    if let Some(unread) = trace.tokens.get(read) {
        let (span, tokens) = (unread.span, read..read + 1);
        tree.rows.push(Row { span, tokens, has_fault: points_at_unread, ..Row::default() });
    }
    tree.rows
}

struct Tree<'t> {
    trace: &'t Trace,
    /// How far each entry's label is indented, once a row has shown it.
    depths: Vec<Option<usize>>,
    rows: Vec<Row>,
}

impl Tree<'_> {
    /// Adds a row for `entry`, after one for each ancestor that no row has named yet.
    fn push(&mut self, entry: usize, span: Span, tokens: Range<usize>) {
        let entries = &self.trace.entries;
        let mut unnamed = Vec::new();
        let mut named = entry;
        while named != 0 && self.depths[named].is_none() {
            unnamed.push(named);
            named = entries[named].parent;
        }
        let mut depth = self.depths[named].map_or(0, |depth| depth + 1);
        let mut label = String::new();
        for &next in unnamed.iter().rev() {
            // An index stays with the field that it follows: `interests[0]`.
            if !label.is_empty() && !entries[next].label.starts_with('[') {
                let (span, label) = (Span::at(span.start), std::mem::take(&mut label));
                self.rows.push(Row { span, depth, label, ..Row::default() });
                depth += 1;
            }
            label.push_str(&entries[next].label);
            self.depths[next] = Some(depth);
        }
        let role = self.trace.tokens[tokens.clone()].first().map(|token| token.role);
        if label.is_empty() && role == Some(Role::Prefix) {
            label.push_str(Role::Prefix.name());
        }
        self.rows.push(Row { span, tokens, depth, label, has_fault: false });
    }
}
