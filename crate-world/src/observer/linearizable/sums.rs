//! The ways to make up a sum from the amounts of `add`s that nobody has an answer for.

use std::collections::HashSet;

use super::budget::Budget;

/// Yields how many of each amount to take, as many as possible of the earlier ones first.
pub(super) struct Sums<'a> {
    /// Each amount, and how many there are of it.
    amounts: Vec<(i128, usize)>,
    /// The least and the most that the amounts from each index on can add.
    reach: Vec<(i128, i128)>,
    choices: Vec<Choice>,
    /// The indexes and sums from which there is no way.
    dead_ends: HashSet<(usize, i128)>,
    budget: &'a Budget,
}

/// How many to take of one amount.
struct Choice {
    /// What this amount and the later ones must add up to.
    sum: i128,
    /// The count being tried; one above the most before the first try.
    count: usize,
    has_led_somewhere: bool,
}

impl<'a> Sums<'a> {
    pub fn new(amounts: Vec<(i128, usize)>, budget: &'a Budget) -> Self {
        let mut reach = vec![(0, 0); amounts.len() + 1];
        for (index, &(amount, count)) in amounts.iter().enumerate().rev() {
            let (all, (least, most)) = (amount * count as i128, reach[index + 1]);
            reach[index] = (least + all.min(0), most + all.max(0));
        }
        Self { amounts, reach, choices: Vec::new(), dead_ends: HashSet::new(), budget }
    }

    /// Turns to another sum. What was learnt of dead ends still holds.
    pub fn aim_at(&mut self, sum: i128) {
        self.choices.clear();
        self.open(sum);
    }

    fn open(&mut self, sum: i128) {
        let index = self.choices.len();
        let (least, most) = self.reach[index];
        if (least..=most).contains(&sum)
            && !self.dead_ends.contains(&(index, sum))
            && let Some(&(_, available)) = self.amounts.get(index)
        {
            self.choices.push(Choice { sum, count: available + 1, has_led_somewhere: false });
        }
    }
}

impl Iterator for Sums<'_> {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        while self.budget.spend(2) {
            let index = self.choices.len().checked_sub(1)?;
            let choice = &mut self.choices[index];
            if choice.count == 0 {
                if !choice.has_led_somewhere {
                    self.dead_ends.insert((index, choice.sum));
                }
                self.choices.pop();
                continue;
            }
            choice.count -= 1;
            let rest = choice.sum - self.amounts[index].0 * choice.count as i128;
            if rest != 0 || choice.count == 0 {
                self.open(rest);
                continue;
            }
            // Taking more that cancel out would only leave fewer for later calls.
            self.budget.spend(self.choices.len());
            self.choices.iter_mut().for_each(|choice| choice.has_led_somewhere = true);
            return Some(self.choices.iter().map(|choice| choice.count).collect());
        }
        None
    }
}
