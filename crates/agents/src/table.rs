//! Seating agents at a game, so that each is told only what its player may know.

use gdc_engine::{Belief, PlayError, Position};
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::agent::{Agent, Random, seeded};
use crate::search::choose_unseeing;

/// An agent in each seat of one game.
///
/// No agent is handed the true position where that would tell it something: hidden pieces, the others' choices in a
/// round of simultaneous moves, or the rolls to come. It gets a [world](Position::world) instead. After a swap, an
/// agent plays the other side's pieces.
///
/// ```
/// use gdc::Game;
/// use gdc::agents::{Strategy, Table};
///
/// let game = Game::bundled("tic-tac-toe").expect("it is bundled");
/// let perfect: Strategy = "alphabeta:depth=9".parse()?;
/// let mut table = Table::new(vec![perfect.agent(1), perfect.agent(2)], 0);
/// let mut position = game.start(0)?;
/// while !position.is_over() {
///     table.play(&mut position)?;
/// }
/// assert_eq!(position.ranking(), Some(vec![1.5, 1.5]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    agents: Vec<Box<dyn Agent>>,
    /// By seat. Empty if the agents are gdc's own, which keep themselves from looking.
    beliefs: Vec<Belief>,
    /// The choices of a round of simultaneous moves, which are told when all are made.
    untold: Vec<(Position, usize)>,
    random: Random,
}

impl Table {
    /// The agents sit in order from the first seat. The last takes any seats that are left over.
    pub fn new(agents: Vec<Box<dyn Agent>>, seed: u64) -> Self {
        let beliefs = agents.iter().map(|_| Belief::default()).collect();
        Self {
            agents,
            beliefs,
            untold: Vec::new(),
            random: seeded(seed),
        }
    }

    /// For agents that keep themselves from looking at what their players cannot see.
    pub(crate) fn trusting(agents: Vec<Box<dyn Agent>>, seed: u64) -> Self {
        Self {
            beliefs: Vec::new(),
            ..Self::new(agents, seed)
        }
    }

    /// Has the agent whose turn it is choose, tells them all, and plays the move. Gives its index.
    pub fn play(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let chosen = self.choose(position)?;
        position.advance(chosen).map(|()| chosen)
    }

    /// Like [`Self::play`], but leaves it to the caller to play the move.
    pub fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let seat = position
            .seat_to_move()
            .min(self.agents.len())
            .wrapping_sub(1);
        let Some(agent) = self.agents.get_mut(seat) else {
            return Err(position.refusal("no agent is at the table".to_owned()));
        };
        let chosen = match self
            .beliefs
            .get_mut(seat)
            .filter(|_| position.game().has_unknowns())
        {
            Some(belief) => choose_unseeing(
                position,
                std::slice::from_mut(belief),
                &mut self.random,
                |worlds| agent.choose(&mut worlds[0]),
            )?,
            None => agent.choose(position)?,
        };
        self.tell(position, chosen).map(|()| chosen)
    }

    /// Tells the agents of a move that is about to be played, as far as each will see it.
    pub fn tell(&mut self, position: &mut Position, chosen: usize) -> Result<(), PlayError> {
        if self.beliefs.is_empty() || !position.game().has_unknowns() {
            self.agents
                .iter_mut()
                .for_each(|agent| agent.observe(position, chosen));
            return Ok(());
        }
        let mut after = position.clone();
        after.advance(chosen)?;
        if position.game().hides_information() {
            return self.tell_in_part(position, chosen, &after);
        }
        self.untold.push((position.clone(), chosen));
        for (mut before, chosen) in self.untold.extract_if(.., |_| !after.is_mid_round()) {
            before.reseed(self.random.next_u64());
            self.agents
                .iter_mut()
                .for_each(|agent| agent.observe(&mut before, chosen));
        }
        Ok(())
    }

    /// Shows each agent a world of its own, and a move there that looks like the real one.
    fn tell_in_part(
        &mut self,
        position: &mut Position,
        chosen: usize,
        after: &Position,
    ) -> Result<(), PlayError> {
        for (seat, (agent, belief)) in (1..).zip(self.agents.iter_mut().zip(&mut self.beliefs)) {
            let player = position.player_in(seat);
            let (mut world, _) = belief.draw(position, player, self.random.next_u64())?;
            let index = match player == position.mover() {
                true => world.counterpart(position, chosen),
                false => world
                    .moves_like(after.seen_move(player))
                    .map(|like| like.into_iter().choose(&mut self.random)),
            };
            agent.observe(&mut world, index.unwrap_or_default().unwrap_or_default());
        }
        Ok(())
    }

    /// The agent in a seat, from 1.
    pub fn agent(&self, seat: usize) -> &dyn Agent {
        &*self.agents[seat - 1]
    }
}
