//! Swarm testing: each run leaves some kinds of trouble out altogether, so that the others get the
//! long undisturbed stretches that rare situations need.

use crate::random::Random;

/// How often one run draws each row of a table, as running totals.
#[derive(Clone, Debug)]
pub struct Weights<const ROWS: usize>([u32; ROWS]);

impl<const ROWS: usize> Weights<ROWS> {
    /// `most` gives a row's greatest weight, or `None` to leave it out. It must keep some row.
    pub fn draw<Row>(
        table: &[Row; ROWS],
        random: &mut Random,
        mut most: impl FnMut(&Row, &mut Random) -> Option<u32>,
    ) -> Self {
        let mut total = 0;
        Self(std::array::from_fn(|index| {
            if let Some(most) = most(&table[index], random) {
                total += random.between(most.div_ceil(4), most);
            }
            total
        }))
    }

    pub fn pick<'a, Row>(&self, table: &'a [Row; ROWS], random: &mut Random) -> &'a Row {
        &table[random.weighted(&self.0)]
    }
}
