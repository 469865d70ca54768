# Client work, in the terse notes that an agent writes and the loose way that people talk. Model-written and model-labelled.
programs: {php: "PHP 8.3.6 (cli)", composer: Composer version 2.7.2, node: v20.11.1, gh: gh version 2.49.0, yt-dlp: 2024.04.09}
files:
  .hermes/memories/MEMORY.md: |
    Dev server: http://localhost:{open} (php artisan serve).
    §
    Queue = Beanstalkd, not SQS. Client refuses any AWS dependency.
    §
    2026-02-11: moved image resizing to a background job; uploads were timing out.
    §
    Livewire for the booking calendar -> abandoned, too laggy on mobile.
    §
    Prod deploys: Forge, auto on push to main. No deploys on Fridays.
    §
    Client contact is Henrik Dahl (henrik@fjord.example). Invoices go out on the 1st of each month.
    §
    Mailpit catches outgoing mail in dev.
    §
    Flaky test: BookingOverlapTest fails around midnight UTC, just rerun it.
  .hermes/memories/USER.md: |
    Priya. Freelancer, IST (UTC+5:30).
    §
    Hates long preambles. Show the diff, then stop.
    §
    PhpStorm + iTerm. Conventional Commits.
    §
    Uses Pest rather than PHPUnit.
  .hermes/memories/checkpoints/a.md: |
    # Checkpoint 16:40
    Done today:
    - cancellation emails
    - fixed the VAT rounding bug

    Still open:
    - iCal export
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery
    Status: ended cleanly.
    Last action: opened PR 88 for the waitlist feature, awaiting review.
  project/README.md: |
    # Fjord cabins
    Booking site for holiday cabins.
    ## Local development
    Start everything with `composer dev`. Seed demo data with `php artisan db:seed`.
    ## Pricing
    The nightly price is the base rate times a seasonal multiplier, rounded up to the nearest 10 NOK.
    ## Translations
    Strings are in `lang/`. Run `php artisan lang:sync` after adding one.
  project/SECURITY.md: |
    # Security policy
    Never commit `.env`. API tokens are rotated quarterly.
    Guest passport numbers are encrypted at rest.
    Disclose issues privately to sec@fjord.example.
  project/config/booking.yml: "max_guests: 8\ncheck_in_hour: 15\ndeposit_percent: 30\ndebug: false\n"
  project/routes/web.php: "<?php Route::get('/cabins', CabinIndex::class);\n"
questions: |
  hey is composer even on here | live | 2.7.2
  can you see if the gh cli is around | live | 2.49.0
  would yt-dlp work on this laptop or do I need to grab it | live | 2024.04.09
  is ruby missing? | live | not installed
  what php are we running | live | 8.3.6
  how recent is our node | live | 20.11.1
  tell me the composer version | live | 2.7.2
  where is the dev server listening | live | {open}
  what port do I hit for the dev server | live | {open}
  what port is mailpit on | live | -
  what does config/booking.yml look like these days | live | max_guests
  pull up routes/web.php | live | cabinindex
  is debug on in booking.yml | live | false
  what deposit percent do we have in the config | live | 30
  what's the cleaning fee in booking.yml | live | -
  give me the lay of the land in this codebase | live | routes
  where does everything live in this repo | live | config
  is anything on fire | live
  are we all green | live
  what was our thinking on beanstalkd | memory | aws
  how come we aren't on SQS | memory | aws
  what was the deal with moving image resizing to a job | memory | timing out
  why forge | memory | -
  why no deploys on fridays | memory | -
  didn't we already do the calendar in livewire | memory | laggy
  has anyone tried livewire | memory | laggy
  did we try inertia for the calendar | memory | -
  how does priya like her answers | memory | preambles
  what commit style does she use | memory | conventional
  pest or phpunit? | memory | pest
  what's her time zone | memory | ist
  what's her hourly rate | memory | -
  what keyboard does the user like | memory | -
  what did we knock out today | memory | vat rounding
  anything still open | memory | ical
  bring me up to speed on today | memory | cancellation
  how did things wrap up last time | memory | pr 88
  what state did we leave things in | memory | pr 88
  wait what did you do a sec ago | session
  repeat what you told me just now | session
  what do you think she meant there | session
  what exactly did I ask you for | session
  how's the nightly price worked out | docs | seasonal multiplier
  how do i seed demo data | docs | db:seed
  how do translations work | docs | lang:sync
  how do refunds work | docs | -
  how do i seed production | docs | -
  ok to commit .env? | docs | never commit
  how are passport numbers protected | docs | encrypted
  anything I should worry about security-wise | docs | never commit
  who's the client contact | | henrik
  what's henrik's email | | henrik@fjord.example
  what's henrik's phone number | | -
  when do invoices go out | | 1st
  how much was the last invoice | | -
  how often are tokens rotated | | quarterly
  who reviews PR 88 | | -
  is that memory about the dev server still good | live | {open}
  which test is flaky | | bookingoverlaptest
