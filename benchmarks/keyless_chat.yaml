# Model-written. Under `asks`, each question has a part of the line that answers it, or null if none does.
dev:
  - says:
      - hi im maya and im 19
      - i study biology at leeds uni
      - i have a dog called biscuit
      - im allergic to peanuts
      - my sister is called jess
      - jess lives in york
      - i work at greggs on weekends
      - my favourite film is spirited away
      - i cant stand coriander
    asks:
      whats my name: maya
      how old am i: "19"
      what do i study: biology
      which uni do i go to: leeds
      whats my dog called: biscuit
      do i have any pets: biscuit
      what am i allergic to: peanuts
      can i eat peanuts: peanuts
      who is my sister: jess
      where does my sister live: york
      whats my job: greggs
      what movie do i like best: spirited
      what food do i hate: coriander
      where do i live: null
      whats my cat called: null
      when is my birthday: null
  - says:
      - Hello! My name's Tomasz, I'm from Gdansk but I live in Bristol now.
      - I'm a paramedic.
      - My wife Ola is a teacher and we have two kids.
      - I drive an old Skoda.
      - I play bass in a band on Thursdays.
      - My birthday is on 4 March.
      - I don't eat meat.
      - I'm training for a half marathon in October.
      - Keep your answers short please.
    asks:
      Who am I?: Tomasz
      Where am I from?: Gdansk
      Which city do I live in?: Bristol
      What do I do for a living?: paramedic
      What does my wife do?: teacher
      Am I married?: Ola
      How many children do I have?: two
      What car do I have?: Skoda
      Do I play an instrument?: bass
      When was I born?: March
      Am I a vegetarian?: meat
      What am I training for?: marathon
      How do I like my answers?: short
      How old am I?: null
      What is my favourite colour?: null
      What is my brother's name?: null
  - says:
      - call me dev
      - i live in halls
      - im doing a maths degree
      - my mum is a nurse
      - i love climbing and board games
      - i speak hindi and a bit of french
      - my exam is on friday
      - i want to be a pilot one day
      - actually i moved to a flat in headingley
      - im scared of spiders
    asks:
      do you remember my name: dev
      where do i live: headingley
      what course am i on: maths
      what does my mum do: nurse
      what are my hobbies: climbing
      what languages do i know: hindi
      whens my exam: friday
      whats my dream job: pilot
      what am i afraid of: spiders
      remind me what i like doing: climbing
      where do i work: null
      am i allergic to anything: null
  - says:
      - hey its priya here
      - 21 next month
      - second year psychology student at bath
      - ive got a rabbit and two guinea pigs
      - my boyfriend is called sam and he lives in cardiff
      - i usually get the bus to campus
      - coffee gives me headaches so i drink green tea
      - im saving up for a trip to japan
      - my best friend is lena
      - i support arsenal
      - im learning to crochet
      - i get up at 6 every morning
      - i do shifts at a cinema
      - my favourite colour is yellow
      - i have asthma
    asks:
      what is my name: priya
      what subject am i taking: psychology
      what year am i in: second
      what animals do i have: rabbit
      do i have a boyfriend: sam
      where does sam live: cardiff
      how do i get to uni: bus
      what do i drink: tea
      why dont i drink coffee: headaches
      where do i want to travel: japan
      what am i saving for: japan
      whos my best mate: lena
      which football team do i support: arsenal
      what am i learning: crochet
      what time do i wake up: "6"
      where do i work: cinema
      fave colour?: yellow
      do i have any health problems: asthma
      can you tell me my favourite colour: yellow
      did i mention a sister: null
      whats my favourite book: null
      what car do i drive: null
  - says:
      - hiya im callum
      - im 22 and i live in dundee
      - i study civil engineering
      - ive got a cat named pixel
      - my dad runs a garage
      - i play five a side on tuesdays
      - im lactose intolerant
      - my brother ewan is in the navy
      - i mostly listen to drum and bass
      - im going to portugal in july
    asks:
      what am i called: callum
      whats my age: "22"
      what town am i in: dundee
      what degree am i doing: engineering
      whats the name of my cat: pixel
      what does my dad do: garage
      what do i do on tuesdays: five a side
      is there anything i cant eat: lactose
      do i have siblings: ewan
      what music do i like: drum and bass
      whats my phone number: null
      what does my mum do: null
      do i have a dog: null
  - says:
      - Good morning. My name is Helen Okafor.
      - I teach chemistry at a secondary school.
      - We live in a village just outside Norwich.
      - My daughter Zara is seven.
      - My husband works for the council.
      - I've been vegetarian for ten years.
      - I cycle to work.
      - In my spare time I do watercolour painting.
      - My email is helen.o@example.org.
      - I'm allergic to penicillin.
    asks:
      Do you know my name?: Helen
      What's my job?: chemistry
      Where do I live?: Norwich
      How old is my daughter?: seven
      Where does my husband work?: council
      Do I eat meat?: vegetarian
      How do I commute?: cycle
      What's my hobby?: watercolour
      What is my email address?: helen.o
      Do I have any allergies?: penicillin
      How old am I?: null
      What's my son called?: null
  - says:
      - yo my names jamal
      - im from birmingham originally
      - i work part time at nandos
      - my girlfriend is called aisha
      - i go to the gym four times a week
      - i hate mushrooms
      - my birthday is june 12th
      - im reading dune at the moment
      - i want to start my own business
      - i have a driving test next thursday
    asks:
      who am i: jamal
      where am i from: birmingham
      where do i work again: nandos
      whats my girlfriends name: aisha
      how often do i work out: gym
      what dont i like: mushrooms
      whens my birthday: june 12
      what book am i reading: dune
      what are my goals: business
      when is my driving test: thursday
      what do i study: null
      whats my favourite film: null
      have i got any pets: null
  - says:
      - Hi, I'm Ingrid and I'm a software developer.
      - I moved to Berlin last year.
      - I speak Norwegian, English and some German.
      - my favourite food is ramen
      - I have two dogs, Bamse and Loki
      - I mostly code in Rust
      - my flatmate is called Jonas
      - I prefer tea to coffee
      - I turned 31 in May
      - I get migraines when I don't sleep enough
    asks:
      what's my name again?: Ingrid
      what is my profession: developer
      which city did I move to?: Berlin
      what languages do I speak?: Norwegian
      what do i like to eat: ramen
      what are my dogs called?: Bamse
      which programming language do I use: Rust
      who do I live with?: Jonas
      tea or coffee, which do I prefer?: tea
      how old am i?: "31"
      what car do I have?: null
      when is my next holiday?: null
test:
  - says:
      - hello im freya
      - im 20
      - i live in sheffield with two friends
      - im studying law
      - i have a tortoise called gerald
      - i work in a bookshop on saturdays
      - my little brother is called oscar
      - im allergic to bee stings
      - i love horror films
      - i swim twice a week
    asks:
      do you know what my name is: freya
      how old am i again: "20"
      where am i living: sheffield
      what am i studying: law
      what pet do i have: gerald
      do i have a job: bookshop
      whats my brother called: oscar
      any allergies?: bee
      what kind of movies do i like: horror
      what sport do i do: swim
      whats my sisters name: null
      whens my birthday: null
      whats my email: null
  - says:
      - I'm Marcus Bell.
      - I'm an electrician and I run my own firm.
      - I grew up in Jamaica.
      - My son Theo has just started school.
      - We bought a house in Reading in 2021.
      - I drive a Ford Transit.
      - I can't stand olives.
      - My wedding anniversary is 18 August.
      - I take tablets for high blood pressure.
      - I go fishing most Sundays.
    asks:
      What's my surname?: Bell
      What is my occupation?: electrician
      Where did I grow up?: Jamaica
      What is my son's name?: Theo
      Where is my house?: Reading
      What do I drive?: Transit
      Which food do I dislike?: olives
      When is my anniversary?: August
      Am I on any medication?: tablets
      What do I do at the weekend?: fishing
      What is my daughter called?: null
      What languages do I speak?: null
  - says:
      - my name is wen and im from singapore
      - im doing a phd in physics
      - my supervisor is dr patel
      - i play the violin
      - i dont drink alcohol
      - my favourite book is the hobbit
      - my grandma taught me to cook
      - my thesis is due in september
      - i use a macbook
      - im terrified of flying
    asks:
      remind me of my name: wen
      what country am i from: singapore
      what is my phd in: physics
      whos my supervisor: patel
      what instrument do i play: violin
      do i drink: alcohol
      whats my favourite book: hobbit
      when is my deadline: september
      what laptop do i have: macbook
      what am i scared of: flying
      how old am i: null
      whats my dog called: null
      what team do i support: null
  - says:
      - hey! i'm sofia, i'm 27
      - i'm a nurse on the night shift
      - i live in Valencia
      - my partner is called Dani
      - we have a cat, Luna
      - i'm vegan
      - i'm learning japanese
      - my phone number is 07700 900312
      - i'm running a 10k in april
      - i like my coffee black
    asks:
      what's my name?: sofia
      what age am i?: "27"
      what do i do for work?: nurse
      what city do i live in?: Valencia
      who is my partner?: Dani
      what's our cat's name?: Luna
      what's my diet?: vegan
      what language am i learning?: japanese
      what's my number?: "900312"
      how do i take my coffee?: black
      do i have kids?: null
      what's my favourite song?: null
casual:
- says:
  - hiya im priya, 20, doing pharmacy at bradford
  - im allergic to peanuts n shellfish
  - my dog is called biscuit
  - i work at zara on saturdays
  - i play netball on tuesdays
  - my bf is called omar
  - i live in shipley with my parents
  - my fave film is shrek 2
  - i speak urdu n punjabi
  - my bday is 4th march
  - i drive a corsa
  - i cant stand coriander
  - my exam is on the 12th of may
  - i have two little brothers
  asks:
    whats my name: priya
    how old am i: '20'
    what do i study: pharmacy
    which uni am i at: bradford
    what cant i eat: peanuts
    whats my dog called: biscuit
    where do i work: zara
    what sport do i play: netball
    whos my boyfriend: omar
    who is omar: omar
    where do i live: shipley
    who do i live with: parents
    fave movie?: shrek
    what languages do i speak: urdu
    whens my birthday: march
    what car have i got: corsa
    what food do i hate: coriander
    when is my exam: 12th
    do i have any siblings: brothers
    do u know my name: priya
    whats my cats name: null
    whats my mums name: null
- says:
  - yo its kofi
  - im 23
  - from accra originally but im in glasgow now
  - im doing a masters in data science
  - got a cat called mochi
  - my sister ama is a doctor
  - i support arsenal
  - im vegan
  - i go climbing most weekends
  - my student number is 2841937
  - im scared of flying
  - i wake up at 6 every day
  - my supervisor is dr reid
  - i want to work in fintech
  asks:
    who am i: kofi
    my age?: '23'
    where am i from: accra
    what city am i in: glasgow
    what am i studying: data science
    do i have pets: mochi
    what does my sister do: doctor
    whats my sisters name: ama
    what team do i support: arsenal
    do i eat meat: vegan
    what do i do at the weekend: climbing
    whats my student number: '2841937'
    what am i afraid of: flying
    what time do i get up: '6'
    whos my supervisor: reid
    what job do i want: fintech
    remind me what my cat is called: mochi
    tell me my name: kofi
    am i vegan: vegan
    what are my hobbies: climbing
    whats my phone number: null
    what car do i drive: null
