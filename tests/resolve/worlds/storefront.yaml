# A third of the questions have no answer, though a note shares their words. Model-written and model-labelled.
programs: {"php": "PHP 8.3.6 (cli) (built: Apr 15 2024)", "npm": "10.7.0"}
files:
  .hermes/memories/MEMORY.md: |
    The storefront dev server listens on port {open}.
    §
    We adopted Stripe because it handles EU tax for us.
    §
    php 7.4.3 is installed.
    §
    Tried lazy-loading the hero image; rolled it back because LCP got worse.
    §
    Product photos are stored in the shop-media bucket.
    §
    Marek owns the checkout code.
  .hermes/memories/USER.md: |
    Prefers tables for comparisons.
    §
    Call the user Sam.
    §
    Indent with two spaces.
  .hermes/memories/checkpoints/latest.md: |
    # Checkpoint

    ## Done today

    - Shipped the gift card balance page.

    ## Decisions

    - We went for Meilisearch as typo tolerance works out of the box.
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery

    The previous session ended while translating the order emails; German is finished, French is not.
  project/README.md: |
    # Shop

    ## Cart

    An abandoned cart expires after 14 days and its stock is released.

    ## Coupons

    Coupons are applied in order of largest discount, and never stack with sale prices.
  project/SECURITY.md: |
    # Security

    Card numbers must never be logged.
  project/shop.toml: |
    currency = "EUR"
    page_size = 24
  project/src/index.php: ""
questions: |
  any chance composer is on this machine? | live
  which npm are we running | live
  is the storefront reachable right now? | live
  what files are in the repo? | live
  does that memory about php still hold? | live
  what did we change just now? | session
  what did I ask you for earlier in this chat? | session
  what led us to Stripe? | memory
  how did things wrap up last night? | memory
  what's the syntax for a Meilisearch filter? | docs
  are there known vulnerabilities in the login flow? | docs
  What port is the storefront dev server using? | | {open}
  What PHP version have we got? | | 8.3.6
  Is npm installed? | | 10.7.0
  Why did we go with Stripe? | | EU tax
  Why was Meilisearch chosen? | | typo
  How should I present comparisons? | | tables
  Didn't we try lazy-loading the hero image already? | | LCP
  How did the previous session end? | | translating
  What did we ship today? | | gift card
  How are coupons applied? | | largest discount
  What happens to an abandoned cart? | | 14 days
  Who owns the checkout code? | | Marek
  Who owns the search code? | | -
  Why did we choose PHP? | | -
  Which port is Meilisearch on? | | -
  Did we try compressing the hero image? | | -
  How are refunds applied? | | -
  Where are the invoices stored? | | -
  How does gift card fraud detection work? | | -
  What fee does Stripe charge us? | | -
  Why did we choose EUR? | | -
  How does the user like error messages? | | -
  When did Marek join? | | -
  Did we already try Stripe subscriptions? | | -
