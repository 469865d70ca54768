# A charity's rota, asked about by someone who is not a programmer. Model-written and model-labelled.
programs: {python3: Python 3.10.6, git: git version 2.34.1, pandoc: pandoc 2.9.2, node: v16.20.2}
files:
  .hermes/memories/MEMORY.md: |
    The rota website runs on port {open}.
    §
    We went with text messages instead of an app because many volunteers have basic phones.
    §
    Tried letting people swap shifts themselves, which left Saturdays empty.
    §
    The food bank opens at 10:00 on weekdays.
    §
    Background checks are handled by Gillian.
    §
    The van is insured with Aviva.
    §
    pandoc is not installed.
  .hermes/memories/USER.md: |
    Prefers everyday words and short paragraphs, with no jargon.
    §
    Likes a reminder the day before a deadline.
  .hermes/memories/checkpoints/n.md: |
    Sent the December rota and added six new volunteers.
  .hermes/memories/SESSION_RECOVERY.md: |
    We had to stop before the thank-you letters were printed.
  project/README.md: |
    # Rota
    ## Adding a volunteer
    Open `people.csv`, add a row, and save it.
    ## Reminders
    Reminders are texted at noon on the day before each shift.
  project/SECURITY.md: |
    Phone numbers are private. Never share the volunteer list outside the charity.
  project/people.csv: "name,day\nAled,Monday\n"
  project/letters/thanks.txt: "Thank you for your time.\n"
questions: |
  Has this computer got pandoc on it? | live | 2.9.2
  Is git one of the programs installed? | live | 2.34.1
  Somebody asked which version of Python we have. | live | 3.10.6
  What version is node? | live | 16.20.2
  Is the rota website running? | live | {open}
  Which port is the rota website on? | live | {open}
  What's written in people.csv? | live | aled
  Could you read out letters/thanks.txt? | live | thank you
  What folders are there in this project? | live | letters
  Is the computer working properly? | live
  Why do we use text messages? | memory | basic phones
  Why don't we have an app? | memory | basic phones
  Why did we choose Aviva? | memory | -
  Why does the food bank open at ten? | memory | -
  Didn't we try letting people swap shifts? | memory | saturdays
  Have we ever tried evening shifts? | memory | -
  How do I like things explained? | memory | everyday words
  Do I like reminders? | memory | day before
  What's my favourite day? | memory | -
  What have we managed to do today? | memory | december rota
  Where did we get to last time? | memory | thank-you letters
  What did you just do there? | session
  What did I mean by that? | session
  How do I add a volunteer? | docs | people.csv
  How do the reminders work? | docs | noon
  How do I remove a volunteer? | docs | -
  How do background checks work? | docs | -
  Is it safe to share the volunteer list? | docs | never share
  When does the food bank open? | | 10:00
  When does the food bank close? | | -
  Who handles background checks? | | gillian
  Who drives the van? | | -
  How much is the van insurance? | | -
  How many volunteers do we have? | | -
  What is Gillian's phone number? | | -
  Is your note about pandoc still true? | live | stale
