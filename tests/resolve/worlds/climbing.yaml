# A climbing wall's membership system. Half of the questions have no answer. Model-written and model-labelled.
programs: {ruby: ruby 3.2.4 (2024-04-23), redis-cli: redis-cli 7.0.15, jq: jq-1.6}
files:
  .hermes/memories/MEMORY.md: |
    The check-in API listens on port {open}.
    §
    We picked GoCardless because most members pay by direct debit.
    §
    Routes are reset every six weeks.
    §
    Waivers are kept for ten years.
    §
    The bouldering room holds 60 people.
    §
    Tried face recognition at the turnstile; members hated it and we removed it.
    §
    Callum inspects the auto belays.
    §
    The member database is hosted on Render.
    §
    The booking widget was rewritten last winter.
    §
    Incident reports go to the duty manager.
    §
    The off-peak price is 9 pounds.
  .hermes/memories/USER.md: |
    Prefers short answers with the command first.
    §
    Uses Firefox.
    §
    Climbs with a friend on Tuesdays.
  .hermes/memories/checkpoints/c.md: |
    ## Done today
    Fixed the double charge on frozen memberships.
  .hermes/memories/SESSION_RECOVERY.md: |
    The session ended while we were testing the new card reader.
  project/README.md: |
    # Crux
    ## Freezing a membership
    Run `bin/crux freeze MEMBER_ID`.
    ## Occupancy
    The count goes up at each check-in and drops two hours later.
    ## Seeding the database
    Run `bin/rails db:seed`.
  project/config/wall.yml: "max_guests: 2\n"
questions: |
  Which port is the check-in API on? | live | {open}
  Which port is the booking widget on? | live | -
  Do we have jq? | live | 1.6
  Which ruby version is installed? | live | 3.2.4
  Why did we pick GoCardless? | memory | direct debit
  Why did we leave GoCardless? | memory | -
  How many members pay by direct debit? | | -
  How often are routes reset? | | six weeks
  Who resets the routes? | | -
  How long are waivers kept? | | ten years
  Where are waivers kept? | | -
  How long are incident reports kept? | | -
  How many people does the bouldering room hold? | | 60
  How many people does the yoga room hold? | | -
  When does the bouldering room open? | | -
  Did we try face recognition? | memory | hated
  Did we try fingerprints at the turnstile? | memory | -
  Who inspects the auto belays? | | callum
  When are the auto belays inspected? | | -
  Who supplies the auto belays? | | -
  Where is the member database hosted? | | render
  How big is the member database? | | -
  Why was the booking widget rewritten? | memory | -
  What was the booking widget rewritten in? | | -
  Where do incident reports go? | | duty manager
  Who is the duty manager? | | -
  What is the off-peak price? | | 9 pounds
  What is the student price? | | -
  When is off-peak? | | -
  How should I format my replies? | memory | command first
  Which browser does the user use? | memory | firefox
  Which friend does the user climb with? | memory | -
  What has been done so far today? | memory | double charge
  How did our last session end? | memory | card reader
  How do I freeze a membership? | docs | crux freeze
  How do I cancel a membership? | docs | -
  How does occupancy work? | docs | two hours
  How do I seed the database? | docs | db:seed
  How do I migrate the database? | docs | -
  What is in config/wall.yml? | live | max_guests
