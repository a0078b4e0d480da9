//! A change to a file is found again through each file that imports it. This lists it once, under
//! the file where it was made.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::compat::change::Change;
use crate::compat::report::Comparison;
use crate::format::Location;

/// `comparisons` all have one baseline. Each still fails if a change that it reaches harms it.
pub fn file_findings(comparisons: &mut [Comparison], fails: impl Fn(&Change) -> bool) {
    let edited = comparisons.iter().enumerate().rev().filter(|(_, it)| it.is_edited);
    let homes: HashMap<_, _> =
        edited.map(|(at, it)| ((it.old.clone(), it.new.clone()), at)).collect();
    let mut found = Vec::new();
    for (finder, comparison) in comparisons.iter_mut().enumerate() {
        comparison.is_compatible = true;
        for change in std::mem::take(&mut comparison.changes) {
            let file = |place: &Option<Location>| place.as_ref().map(|it| it.file.to_string());
            let home = homes.get(&(file(&change.site.old), file(&change.site.new)));
            found.push(Found { rank: found.len(), finder, home: *home.unwrap_or(&finder), change });
        }
    }
    // The fullest account of a change stands for the others, and of equals that of its own file.
    found.sort_by_key(|it| (Reverse(it.change.effects.len()), it.finder != it.home));
    let (mut kept, mut by_site) = (Vec::<Found>::new(), HashMap::<_, Vec<usize>>::new());
    for it in found {
        let accounts = by_site.entry(it.change.site.in_any_file()).or_default();
        let fuller = accounts.iter().map(|&at| &kept[at]).find(|known| known.covers(&it));
        let listed = fuller.unwrap_or(&it);
        if fails(&it.change) && fails(&listed.change) {
            comparisons[it.finder].is_compatible = false;
            comparisons[listed.home].is_compatible = false;
        }
        if fuller.is_none() {
            accounts.push(kept.len());
            kept.push(it);
        }
    }
    kept.sort_by_key(|it| (it.change.severity(), it.finder != it.home, it.rank));
    for Found { finder, home, mut change, .. } in kept {
        change.found_in = (finder != home).then(|| comparisons[finder].inputs()).flatten();
        comparisons[home].changes.push(change);
    }
}

struct Found {
    rank: usize,
    /// The comparison that met it.
    finder: usize,
    /// The comparison that lists it.
    home: usize,
    change: Change,
}

impl Found {
    fn covers(&self, other: &Self) -> bool {
        other.change.effects.iter().all(|theirs| {
            let mut mine = self.change.effects.iter();
            mine.any(|it| (it.rule, it.direction) == (theirs.rule, theirs.direction))
        })
    }
}
