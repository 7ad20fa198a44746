use crate::{ConfigurationId, Error, Slot};

/// What a [`Learner`] did with a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learned {
    /// It moved the prefix.
    Advanced,
    /// It waits behind a gap.
    Buffered,
    /// It was known.
    Duplicate,
}

/// Puts one configuration's decisions in order, in a ring of `RING` entries. It has no messages
/// and no writes, and knows nothing of stop signs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Learner<V, const RING: usize = 256> {
    configuration: ConfigurationId,
    prefix: Slot,
    ring: [Option<(Slot, V)>; RING],
}

impl<V: Eq, const RING: usize> Learner<V, RING> {
    /// An empty learner.
    pub fn new(configuration: ConfigurationId) -> Result<Self, Error> {
        const { assert!(RING > 0) };
        if configuration.0 == 0 {
            return Err(Error::InvalidConfigurationId);
        }
        Ok(Self { configuration, prefix: 0, ring: [const { None }; RING] })
    }

    /// Offers a decision.
    pub fn learn(
        &mut self,
        configuration: ConfigurationId,
        slot: Slot,
        value: V,
    ) -> Result<Learned, Error> {
        if configuration != self.configuration {
            return Err(Error::ConfigurationMismatch);
        }
        if slot == 0 {
            return Err(Error::InvalidSlot);
        }
        match self.held(slot) {
            Some(held) if *held != value => return Err(Error::ConflictingChosenValue),
            Some(_) => return Ok(Learned::Duplicate),
            None if slot <= self.prefix => return Ok(Learned::Duplicate),
            None if slot - self.prefix > RING as u64 => return Err(Error::WindowFull),
            None => self.ring[Self::position(slot)] = Some((slot, value)),
        }
        let before = self.prefix;
        while self.held(self.prefix + 1).is_some() {
            self.prefix += 1;
        }
        Ok(if self.prefix > before { Learned::Advanced } else { Learned::Buffered })
    }

    /// The last slot with no gap below it.
    pub fn decided_through(&self) -> Slot {
        self.prefix
    }

    /// A slot of the prefix, unless it has been overwritten.
    pub fn read(&self, slot: Slot) -> Option<&V> {
        self.held(slot).filter(|_| slot <= self.prefix)
    }

    fn position(slot: Slot) -> usize {
        (slot.wrapping_sub(1) % RING as u64) as usize
    }

    fn held(&self, slot: Slot) -> Option<&V> {
        let (held, value) = self.ring[Self::position(slot)].as_ref()?;
        (*held == slot).then_some(value)
    }
}
