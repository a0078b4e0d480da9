//! Putting things after those that they wait for.

/// `waits[n]` lists the nodes that `n` waits for, each with how many layers must lie between the
/// two. Gives each node the lowest such layer, or `None` if it is in or behind a circle.
pub fn layers(waits: &[Vec<(usize, usize)>]) -> Vec<Option<usize>> {
    let mut waiters = vec![Vec::new(); waits.len()];
    for (node, awaited) in waits.iter().enumerate() {
        awaited.iter().for_each(|&(other, gap)| waiters[other].push((node, gap)));
    }
    let mut open: Vec<_> = waits.iter().map(Vec::len).collect();
    let mut layers = vec![0; waits.len()];
    let mut ready: Vec<_> = (0..waits.len()).filter(|&node| open[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for &(waiter, gap) in &waiters[node] {
            layers[waiter] = layers[waiter].max(layers[node] + gap);
            open[waiter] -= 1;
            ready.extend((open[waiter] == 0).then_some(waiter));
        }
    }
    layers.into_iter().zip(open).map(|(layer, open)| (open == 0).then_some(layer)).collect()
}

/// The nodes by layer, and within a layer by index. Those without a layer come last.
pub fn in_order(layers: &[Option<usize>]) -> Vec<usize> {
    let mut order: Vec<_> = (0..layers.len()).collect();
    order.sort_by_key(|&node| layers[node].unwrap_or(usize::MAX));
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_wait_counts_and_a_circle_has_no_layer() {
        let waits =
            [vec![(1, 1), (2, 1)], vec![], vec![(1, 1)], vec![(0, 0)], vec![(4, 1)], vec![(4, 0)]];
        let layers = layers(&waits);
        assert_eq!(layers, [Some(2), Some(0), Some(1), Some(2), None, None]);
        assert_eq!(in_order(&layers), [1, 2, 0, 3, 4, 5]);
    }
}
