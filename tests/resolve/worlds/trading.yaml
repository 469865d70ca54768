# A trading bot, asked about by a blunt and impatient owner. Model-written and model-labelled.
programs: {rustc: rustc 1.81.0, cargo: cargo 1.81.0, docker: Docker version 27.1.1, psql: psql (PostgreSQL) 15.7, jq: jq-1.7}
files:
  .hermes/memories/MEMORY.md: |
    Metrics endpoint listens on port {open}.
    §
    Order gateway listens on port {closed}.
    §
    Switched to Kraken because Binance closed our region.
    §
    Decided against leverage after the March drawdown.
    §
    Mean reversion on 1-minute candles was backtested and lost money after fees.
    §
    Exchange keys live in the Bitwarden vault.
    §
    TimescaleDB holds the candles.
    §
    Daily P&L is posted to Telegram at 21:00.
  .hermes/memories/USER.md: |
    No fluff. One-line answers where possible.
    §
    Amounts in EUR, never USD.
    §
    Uses zsh and Emacs.
  .hermes/memories/checkpoints/h.md: |
    Shipped the kill switch. Tightened the stop loss to 2%. TODO: alert on stale quotes.
  .hermes/memories/SESSION_RECOVERY.md: |
    Crashed mid-rebalance with two orders still open on ETH/EUR.
  project/README.md: |
    # tide
    ## Backtesting
    `cargo run --bin backtest -- --from 2025-01-01`
    ## Position sizing
    Each position risks a fixed fraction of equity, scaled down by recent volatility.
  project/SECURITY.md: |
    API keys must have withdrawals disabled and be restricted by IP.
  project/risk.toml: "max_position_eur = 2500\nstop_loss_percent = 2\npaper = true\n"
  project/src/main.rs: "fn main() {}\n"
questions: |
  docker. yes or no? | live | 27.1.1
  jq installed?? | live | 1.7
  Tell me you have cargo. | live | 1.81.0
  nginx on this box or not | live | not installed
  Rust version. | live | 1.81.0
  what postgres version | live | 15.7
  Metrics port. Now. | live | {open}
  is the order gateway down? | live | nothing is listening
  which port is TimescaleDB on | live | -
  dump risk.toml | live | max_position_eur
  are we in paper mode according to risk.toml | live | true
  what's the stop loss set to right now | live | 2
  what's in this repo | live | src
  anything broken? | live
  why the hell did we switch to Kraken | memory | closed our region
  why no leverage | memory | drawdown
  why TimescaleDB | memory | -
  why Telegram | memory | -
  did we test mean reversion already | memory | lost money
  we tried momentum, right? | memory | -
  how do I want my answers | memory | one-line
  which currency do I prefer | memory | eur
  which shell do I use | memory | zsh
  which exchange do I like best | memory | -
  what did you ship today | memory | kill switch
  what's on the todo list | memory | stale quotes
  how did the last session die | memory | mid-rebalance
  what did you just break | session
  what did I just tell you to do | session
  how do I backtest | docs | --bin backtest
  how does position sizing work | docs | fixed fraction
  how does the kill switch work | docs | -
  how do I withdraw | docs | -
  any security requirements for API keys | docs | withdrawals disabled
  where are the exchange keys | | bitwarden
  when is P&L posted | | 21:00
  what was yesterday's P&L | | -
  how much did we lose in March | | -
  what are the fees | | -
  is the note on the order gateway stale | live | nothing is listening
