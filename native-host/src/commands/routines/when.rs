//! A schedule as people type it.

use clap::Args;
use gannet_protocol::routine::Schedule;

#[derive(Args, Default)]
pub struct When {
    /// At this interval, such as 30m or 2h [default for a watch: 30m]
    #[arg(long, value_name = "MINUTES", value_parser = interval, conflicts_with = "at")]
    pub every: Option<Schedule>,
    /// Daily at this local time, such as 9:30
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub at: Option<u16>,
    /// Only on these days, such as mon-fri or tue,sat
    #[arg(long, value_name = "DAYS", value_parser = days, requires = "at")]
    pub on: Option<[bool; 7]>,
}

impl When {
    pub fn schedule(self) -> Option<Schedule> {
        self.every.or(self.at.map(|minute| Schedule::At { minute, days: self.on.unwrap_or([true; 7]) }))
    }
}

pub fn interval(typed: &str) -> Result<Schedule, &'static str> {
    Schedule::every(typed).ok_or("give whole minutes or hours, such as 30m or 2h")
}

pub fn time(typed: &str) -> Result<u16, &'static str> {
    Schedule::minute_of(typed).ok_or("give a time such as 9:30 or 6pm")
}

pub fn days(typed: &str) -> Result<[bool; 7], &'static str> {
    Schedule::days_of(typed).ok_or("give days such as mon-fri or tue,sat")
}
