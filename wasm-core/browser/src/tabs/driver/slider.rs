//! Sets a slider or spin button that the page draws: with the arrow keys, or else by its thumb.

use gannet_input::{mouse::Point, slider::Search};
use gannet_page::Handle;
use gannet_protocol::tab::TabError;

use super::{
    Driver,
    keyboard::chord,
    mouse::{FRAME_MS, HitPoint, Mouse},
};
use crate::tabs::page::messages::{Intent, Slider};

/// With a track, the pointer is quicker than more keys would be.
const MOST_STEPS_ON_A_TRACK: usize = 100;
const MOST_STEPS: usize = 1000;

impl Driver<'_> {
    pub async fn slide_to(&self, slider: Handle, text: &str) -> Result<(), TabError> {
        let wanted = text.trim().trim_end_matches('%').parse().ok().filter(|number: &f64| number.is_finite());
        let wanted = wanted.ok_or_else(|| TabError::refused("the slider takes a number. Give one such as 42"))?;
        self.reach(slider).await?;
        let Slider { takes_keys, track, .. } = self.describe_slider(slider).await?;
        let start = self.level(slider).await?;
        let most_steps = if track.is_some() { MOST_STEPS_ON_A_TRACK } else { MOST_STEPS };
        let is_done = start == wanted || (takes_keys && self.step_to(slider, wanted, most_steps).await?);
        if !is_done && track.is_some() {
            self.pull_to(slider, wanted).await?;
            self.settle().await?;
        }
        match self.level(slider).await? {
            level if level == wanted => {}
            level if level == start => {
                return Err(TabError::refused(format!("the slider stays at {level}. Check its limits, or try `drag`")));
            }
            level => self.session.remark(format!("The slider stopped at {level}.")),
        }
        Ok(())
    }

    /// Returns whether the arrow keys have brought it as near as it can come.
    async fn step_to(&self, slider: Handle, wanted: f64, most_steps: usize) -> Result<bool, TabError> {
        let start = self.level(slider).await?;
        let mut level = start;
        for key in if wanted > start { ["ArrowRight", "ArrowUp"] } else { ["ArrowLeft", "ArrowDown"] } {
            for step in 0.. {
                if (wanted - level) * (wanted - start) <= 0.0 {
                    return Ok(true);
                } else if step == most_steps {
                    return Ok(false);
                }
                // The page may have redrawn it at the last key.
                let frame = self.frame_of(slider)?;
                if !frame.focus(slider.element).await? {
                    return Ok(false);
                }
                self.press(frame, &chord(key)?).await?;
                if self.level(slider).await? == level {
                    self.pause(50).await;
                }
                if std::mem::replace(&mut level, self.level(slider).await?) == level {
                    break;
                }
            }
        }
        Ok(level != start)
    }

    /// Holds the thumb while it searches, so that the page is given only the last value to keep.
    async fn pull_to(&self, slider: Handle, wanted: f64) -> Result<(), TabError> {
        let (mouse, mut grip) = self.approach(slider.into(), Intent::Press).await?;
        let Slider { range, track: Some((least, most)), .. } = self.describe_slider(slider).await? else {
            return Ok(());
        };
        let on_track = |point: Point| grip.shifted(point.x - grip.inner.x, point.y - grip.inner.y);
        let (least, most) = (on_track(least), on_track(most));
        let mut search = Search::new(wanted, range);
        let start = self.level(slider).await?;
        mouse.button(true, grip).await?;
        let searched = async {
            let mut follows = false;
            while let Some(place) = search.guess() {
                self.pull(mouse, &mut grip, least.towards(most, place)).await?;
                follows |= self.level(slider).await? != start && search.best().is_none();
                // Some tell their value only when they are let go.
                if !follows {
                    mouse.button(false, grip).await?;
                    self.pause(FRAME_MS * 2).await;
                }
                search.learn(place, self.level(slider).await?);
                if !follows {
                    if self.level(slider).await? == wanted {
                        return Ok(false);
                    }
                    grip = self.approach(slider.into(), Intent::Press).await?.1;
                    mouse.button(true, grip).await?;
                }
            }
            if let Some(place) = search.best() {
                self.pull(mouse, &mut grip, least.towards(most, place)).await?;
            }
            Ok(true)
        };
        let is_held: Result<bool, TabError> = searched.await;
        if is_held != Ok(false) {
            mouse.button(false, grip).await?;
        }
        is_held.map(drop)
    }

    async fn pull(&self, mouse: Mouse<'_>, grip: &mut HitPoint, to: HitPoint) -> Result<(), TabError> {
        // A first move often only begins the drag.
        for aim in [grip.towards(to, 0.5), to] {
            mouse.move_to(aim, true).await?;
            self.pause(FRAME_MS * 2).await;
        }
        *grip = to;
        Ok(())
    }

    async fn describe_slider(&self, slider: Handle) -> Result<Slider, TabError> {
        self.frame_of(slider)?.describe_slider(slider.element).await
    }

    async fn level(&self, slider: Handle) -> Result<f64, TabError> {
        let level: Option<f64> = self.frame_of(slider)?.slider_level(slider.element).await?;
        level.ok_or_else(|| TabError::refused("the slider does not tell its value. `drag` it, with `to_x` and `to_y`"))
    }
}
