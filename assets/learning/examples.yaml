# Sentences from which the built-in reader's classifier is fitted, one to a line. They are model-written and
# model-labelled. `other` is anything that does not last, of whichever kind. After a change, run benchmarks/reader_fit.py.
memlab: 1
preference: |
  Always put the answer first and the reasoning after.
  From now on, quote prices including tax.
  Going forward I want the sources listed at the bottom.
  I prefer tables to long paragraphs.
  I'd rather have one recommendation than a list of options.
  Can you stop apologising in every reply?
  can you stop adding emojis
  Stop starting every answer with a compliment.
  Never suggest anything with shellfish in it.
  I hate it when you repeat my question back to me.
  I can't stand corporate jargon.
  I'm not a fan of early flights.
  Keep your answers short.
  keep replies under five sentences
  Use metric units.
  Use 24-hour times, please.
  Give me temperatures in Celsius.
  Show amounts in Swiss francs.
  Round percentages to whole numbers.
  Sort lists alphabetically unless I say otherwise.
  Call me Sam.
  I go by Jo, not Joanna.
  It's Dr Patel, not Mr Patel.
  My pronouns are they and them.
  I'm vegetarian, so no meat in any of the recipes.
  I'm allergic to peanuts.
  I'm lactose intolerant.
  I don't eat pork.
  We keep kosher at home.
  I don't drink alcohol.
  I'm colourblind, so red and green together don't work for me.
  I read these on my phone, so wide tables are useless.
  I use a screen reader, so avoid diagrams made of text.
  My knees are bad, so nothing with jumping.
  I get seasick, so ferries are out.
  I don't drive, so everything has to be reachable by train.
  I'm a complete beginner, so explain the terms as you go.
  I already know the basics, you can skip the introductions.
  I think in kilometres.
  Miles mean nothing to me.
  Bullet points work best for me.
  It's easier for me to read when the steps are numbered.
  I find diagrams much clearer than text.
  It helps if you give an example with each definition.
  I like my summaries to fit on one screen.
  I like seeing the working, not just the result.
  I love it when you add a one-line takeaway.
  I want every estimate to come with a range.
  I only fly direct.
  I never take meetings before ten.
  I usually work out in the evenings.
  We always write dates with the day first.
  We use tabs in this codebase, not spaces.
  Our house style is sentence case for headings.
  Our team writes tests with pytest, so stick to that.
  In this house we cook without salt.
  Dates should be in ISO format.
  All code examples should be in TypeScript.
  Emails to clients need to be formal.
  Every report must have a summary on top.
  Commit messages ought to be in the imperative.
  Headings should never be questions.
  no more disclaimers pls
  Enough with the motivational quotes.
  No need to explain the code each time.
  Don't ask me to confirm every little step.
  Don't use semicolons in my texts.
  Do not book anything non-refundable without asking me.
  Please don't call customers users.
  Avoid acronyms unless you spell them out.
  Skip the pleasantries and get to the point.
  Drop the small talk.
  Lose the bold text, it's distracting.
  Go easy on the adjectives.
  Spare me the safety warnings.
  You keep giving me five options and I only ever want two.
  Why do you keep using American spelling, I'm in the UK.
  Could you not put a summary at the end of everything?
  Would you mind always including the page number?
  Could you default to the cheapest option?
  It would be great if you always mentioned the prep time.
  I'd appreciate it if you kept the tone neutral in general.
  I'd prefer you didn't guess when you're unsure.
  If you're not sure, just say so.
  If I ask for a recipe, scale it for two people.
  When you give me code, include type hints.
  When drafting emails, sign off with my first name only.
  Whenever you list hotels, tell me the cancellation terms.
  Any time you mention a drug, give the generic name too.
  Every time you change a file, show me the diff.
  Next time, lead with the bad news.
  In future, copy my assistant on invitations.
  For future reference, I take my coffee black.
  By default, assume I mean the production cluster.
  As a rule I don't spend more than $150 a night on hotels.
  My budget for dinners is always under 40 euros a head.
  Cap the weekly plans at four sessions.
  Three bullet points max.
  Two sentences is plenty for me.
  Shorter is better for me.
  Plain English, please, no legalese.
  lowercase is fine, i actually like it better
  grams not cups
  Celsius, not Fahrenheit.
  Medians, not means, always.
  i want the tldr up top every time
  pls dont use latex, it doesnt render for me
  ugh i really dont like nested bullets
  id rather u just give me the command
  i cant read walls of text
  Long answers lose me.
  Those little sign-offs drive me up the wall.
  Passive voice is my pet peeve.
  The word leverage makes me cringe.
  Rhetorical questions annoy me.
  I'm sick of chicken recipes.
  I could do without the history lessons.
  I don't care about star ratings, only the location.
  I have no use for decimals.
  I don't need the explanation, just the fix.
  I'm more of a visual learner.
  I'm a morning person, so schedule hard things early.
  Mornings are best for me.
  Fridays are my no-meeting day.
  Wednesdays never work for me.
  I'm in Singapore, so give me times in my own zone.
  My manager only reads the first line, so put the verdict there.
  My kids won't touch anything spicy.
  Our readers are teenagers, so keep the vocabulary simple.
  The client insists on the Oxford comma.
  Answer in Spanish, I'm trying to practise.
  Correct my grammar whenever I make a mistake.
  Talk to me like a colleague, not a customer.
  Be blunt with me.
  Be direct, I don't need things sugar-coated.
  Give me hints rather than full solutions.
  Ask before you delete anything.
  Check with me before sending messages on my behalf.
  Make sure every chart has labelled axes.
  Remember to cite the section number.
  Remember that I like window seats.
  Keep in mind that I prefer trains over planes.
  Stick to free tools.
  Only suggest open-source libraries.
  Only show me places that allow dogs.
  Leave weekends out of my schedules.
  Put negative numbers in brackets.
  Write numbers with a thousands separator.
  Express changes as percentages rather than absolute figures.
  Group expenses by month.
  Flag anything over $500.
  Treat Monday as the first day of the week.
  Send exports as CSV, I can't open spreadsheets.
  Refer to patients by their initials.
  Name branches after the ticket.
  Format citations in APA.
  I've changed my mind, use pounds instead of dollars.
  Switch to weekly totals from here on.
  Scratch that, I want the long version after all, as standard.
  I know I said formal, but casual suits us better.
  I no longer want the daily reminders.
  I don't want links any more.
  Go back to using full sentences.
  That layout is perfect, do it that way every time.
  Keep doing that.
  Make that the default.
  Don't do that again.
  That's how I want them all.
  Same goes for all my other documents.
  My preference is for small independent shops.
  Given the choice I'll always take the slower, cheaper option.
  I'd pick quiet over central any day.
  Simple beats clever in my book.
  I tend to skim, so bold the key figure.
  I'm used to reading yields per hectare.
  Functional style is my thing, I avoid classes.
  Dark backgrounds on slides are a no for me.
  Anything with coriander is a hard no.
  Red-eyes are off the table.
  Subject lines stay under eight words.
  Workouts can't be longer than 45 minutes.
  Quizzes should have ten questions each.
  Nothing before 9am, please.
  One question at a time, otherwise I get overwhelmed.
  Less hedging, more opinions.
  Fewer comments in the code would be nice.
  Just the numbers, no commentary, that's all I ever need.
  A gentle tone works better with our donors.
  I expect a confidence level with each forecast.
  I need everything in writing, never phone calls.
  Text me rather than emailing.
  The best way to reach me is by chat.
  I like to see the total at the top.
  We say members here, never subscribers.
  I don't have an oven, so stovetop only.
  I only have dumbbells at home.
  I work on Windows, so give me PowerShell commands.
  I'd much sooner get a straight no than a maybe.
  I would far rather see the raw figures.
  I'd just as soon skip the recap at the end.
  I like the deadline to be in the subject line.
  I like the newest items to come first.
  I like things grouped by aisle.
  I like to know the downside before the upside.
  I want the currency shown next to each amount.
  I need the steps spelled out one by one.
  Would you mind keeping prices out of anything the guests see?
  Do you think you could leave out the filler words?
  Any chance you could always add a map link?
  Is it possible to have the totals at the bottom as standard?
  Can we agree on no jargon?
  Can we keep things informal?
  Can you give me the short version by default?
  Could you ease off on the metaphors?
  Could you try to be less wordy?
  Try to keep explanations concrete.
  Try not to use so many headings.
  If a number is an estimate, say so.
  If there's a cheaper alternative, mention it.
  If something is urgent, put it in the first line.
  If a source is behind a paywall, don't bother linking it.
  Where there's a choice, pick the greener option.
  When in doubt, ask me.
  Unless I say otherwise, assume two adults.
  Ban the word synergy.
  Banish the phrase circle back from your vocabulary.
  The word utilise is banned.
  I never want to see the word robust again.
  Kill the intro sentences.
  Cut the fluff.
  Cut it out with the puns.
  Knock it off with the pep talks.
  Tone down the enthusiasm.
  Dial back the formality.
  No tiny print, please.
  No tables, they break in my mail app.
  No spoilers.
  No hashtags on my posts.
  Zero tolerance for clickbait headlines.
  My hearing isn't great, so suggest videos with captions.
  English is my second language, so simple words please.
  I have ADHD, so break tasks into small steps.
  I'm on a student budget, so free options first.
  I'm learning Brazilian Portuguese, so the European forms are no good to me.
  I'm left-handed, so mirror the instructions.
  I'm on a slow connection, so no images.
  I print these out, so colour is pointless.
  I listen to your replies while driving, so lists don't really work.
  I work nights, so my mornings are for sleeping.
  I paste these straight into chat, and markdown shows up as asterisks.
  I don't do video calls.
  I don't do mornings.
  We don't do discounts, so never offer one.
  I don't really get on with spreadsheets.
  I can't do stairs.
  I get migraines from bright colours.
  Dairy doesn't agree with me.
  Mushrooms are a no-go.
  Chain hotels aren't for me.
  Small talk isn't my thing.
  Long layovers kill me.
  Percentages confuse me, fractions I understand.
  Analogies really help me.
  Checklists keep me on track.
  Theory bores me, I learn by doing.
  Graphs tell me more than tables do.
  Nested lists are a nightmare to read.
  Footnotes get lost on me.
  All that hedging is exhausting.
  Your answers are way too long for me.
  These replies are too technical, I'm not an engineer.
  The emojis are getting on my nerves.
  That's too much detail, I only ever need the headline.
  It matters to me that every claim has a source.
  It's important to me that we never sound pushy.
  Accuracy matters more to me than speed.
  What I care about is total cost, not the monthly payment.
  All I want from a summary is the decisions and the owners.
  What works for me is a short plan followed by the detail.
  The way I like it is one idea per slide.
  My rule is no screens after nine.
  Our policy is to reply within a day and to use the customer's name.
  House rule, no abbreviations.
  Convention here is snake case for file names.
  Around here we give yields in bushels.
  We go by calendar weeks.
  We measure everything in square feet.
  We bill in six-minute increments, so show time that way.
  Everyone on my team reads German, so no need to translate.
  The board likes figures in millions.
  My editor wants single quotation marks.
  Our lawyers insist on the full company name each time.
  Parents should be addressed as families in all our letters.
  Figures go in thousands.
  Totals go at the bottom.
  Ingredients first, method second.
  Code first, explanation after.
  Newest first, always.
  Times in local time, please.
  Distances in nautical miles.
  Amounts to the nearest pound are good enough.
  Two decimal places is all I need.
  One paragraph is my limit.
  Half an hour is the most I can spend on cooking.
  Anything longer than a page won't get read.
  Anything with a connection is out.
  Slides get one chart each.
  Meetings are 25 minutes unless I say so.
  Invoices go out as PDFs.
  Captions stay lowercase.
  Reports are due to me as bullet points, never prose.
  Drafts come to me first, not to the client.
  Treat me as an expert.
  Assume I know nothing about cars.
  Challenge me when you disagree.
  Quiz me at the end of each topic.
  Warn me about allergens.
  Let me try before you show the answer.
  Let me know the time zone with any meeting time.
  Let's always finish with next steps.
  Let's stick with metric.
  Let's make it a habit to list the risks.
  Mark uncertain items with a question mark.
  Highlight changes in bold.
  Give the Latin name alongside the common one.
  Include the dose with every medicine.
  Quote the clause number.
  Show your working.
  Wrap lines at 100 characters.
  Prefer composition over inheritance.
  Favour local suppliers.
  Steer clear of politics.
  Stay away from anything high impact.
  Hold off on advice unless I ask for it.
  Refrain from diagnosing.
  You don't have to thank me each time.
  You can leave out the greetings.
  You needn't repeat the whole file, only the changed lines.
  You're welcome to be sarcastic, I enjoy it.
  It's fine to swear.
  Feel free to skip the obvious steps.
  I wish you'd stop hedging.
  I wish you would just pick one.
  I'd love it if the plans came as a table.
  It'd help to have the page numbers.
  It bothers me when dates have no year.
  I get confused when you switch between units.
  More of that, please, in all the others too.
  That was the right length, keep to that.
  This format is ideal, stick with it.
  Exactly like that from here on.
  I told you before, no nuts.
  Again, it's Katherine with a K.
  It's spelled Jon, without an h.
  I answer to Bex.
  Everyone calls me Mo.
  just call me dee
  no caps lock pls
  less waffle
  shorter msgs pls
  prices w tax included pls
  not big on seafood
  cant do gluten
  i use vim so no ide shortcuts
  im on a mac btw so cmd not ctrl
  stop saying great question
  pls no more sorry
  always python 3, never 2
  Trains over planes, where possible.
  Substance over polish.
  markdown over html for notes
  Names go in the first column.
  The price belongs in the opening line.
  When you hand me a query, qualify every column.
  I can't be doing with small print.
  I've no patience for long intros.
  Twenty minutes is fine for the sessions.
  A checklist is only useful to me if I can print it.
  Sales talk has no place in our manuals.
  Not loving all the bold.
  Show scores as fractions.
  Give me answers in bullet points.
  Report figures in thousands.
  Display times in my local zone.
  Present findings as a table.
  Write emails in a friendly tone.
  Give measurements in inches.
  Show totals with two decimals.
  Return results as JSON.
  Can you give me lengths in centimetres?
  I prefer fish to meat.
  I prefer mornings.
  I prefer jazz.
  I like my steak well done.
  I like my tea without sugar.
  I like short answers.
  I like quiet restaurants.
  I always want the postage included.
  I never want to be called after six.
  I only ever use the train.
  I hate olives.
  I have a strong dislike of loud, crowded venues and would much sooner meet somewhere quiet.
  I prefer renting tools to owning them, since storage at home is scarce.
  I am not interested in any investment that involves cryptocurrency.
  I avoid furniture made of particleboard because it never survives a move.
  I refuse to buy from companies that use forced labour in their supply chains.
  I only read paper books; screens give me a headache.
  I absolutely cannot tolerate coriander in any dish.
  I strictly follow a low-sodium diet on my cardiologist's advice.
  I have a severe allergy to latex and must keep away from it entirely.
  I find long podcasts tedious and stick to episodes under twenty minutes.
  I'm not a fan of open-plan offices.
  I'm firmly opposed to smart speakers in the home on privacy grounds.
  I believe in repairing appliances rather than replacing them.
  I value durability over appearance when choosing anything for the kitchen.
  I prioritise battery life above all else in a laptop.
  I have no interest in team sports whatsoever.
  I have zero patience for novels with unreliable narrators.
  I exclusively use open-source software.
  I steer clear of anything with artificial sweeteners.
  I stay away from hotels that charge resort fees.
  I will not consider a flat above the second floor, because of my knees.
  I would never sign up for a service that can't be cancelled online.
  I won't fly with budget airlines.
  I can't stand music with autotuned vocals.
  I detest small talk and networking events.
  I despise subscription pricing and only pay for software once.
  I'm passionate about native plants and want nothing invasive in my garden.
  I'm committed to a zero-waste household.
  I'm adamant about keeping my children away from social media.
  I'm very particular about coffee and only drink single-origin light roasts.
  I'm extremely sensitive to noise, so appliances must be quiet.
  I'm highly sensitive to caffeine.
  I'm uncomfortable with heights and keep off rooftops and cable cars.
  I'm terrified of deep water.
  I am scared of dogs, even small ones.
  I have a phobia of needles.
  I get motion sick on buses and winding roads.
  I get overwhelmed by too many options.
  I get bored quickly by repetitive routines.
  I get anxious in large groups and do better one to one.
  I work best in short bursts with frequent breaks.
  I concentrate best in complete silence.
  I learn new software by tinkering, not by reading manuals.
  I retain things better when I hear them than when I read them.
  I struggle with dense, theoretical writing and need concrete cases.
  I thrive under tight deadlines and lose interest without them.
  I respond poorly to pressure selling.
  I do best with a fixed schedule.
  I tend to pick mid-range brands over the cheapest or the dearest.
  I gravitate towards minimalist, uncluttered design.
  I lean towards index funds and away from picking stocks.
  I'm drawn to biographies of scientists and explorers.
  I'm partial to dry white wines.
  I'm a sucker for a good heist story.
  I'm a big fan of Scandinavian crime fiction.
  I'm really into analogue synthesisers.
  I'm obsessed with mid-century ceramics.
  I'm fond of slow, scenic train journeys.
  I'm only interested in jobs that are fully remote.
  I'm not keen on spicy food.
  I'm not comfortable sharing my location with apps.
  I'm not willing to commute for more than half an hour.
  I'm against using pesticides of any kind.
  I'm wary of anything that needs a cloud account.
  I'm sceptical of supplements and trust only peer-reviewed evidence.
  I'm averse to risk when it comes to my savings.
  I have an aversion to the texture of mushrooms.
  I have a deep appreciation for hand-made things and shun mass-produced decor.
  I have a soft spot for old lighthouses.
  I have a preference for wired headphones over wireless ones.
  I have a strict budget and never spend more than $50 on a gift.
  I have a rule against working on Sundays.
  I have a bad back, so I can't lift anything heavy or sit for long.
  I have asthma and need to avoid smoke, dust and strong scents.
  I have eczema, so wool and harsh detergents are out.
  I have coeliac disease and cannot have even traces of gluten.
  I have limited mobility and need step-free access wherever I go.
  I have very little free time, so any hobby has to fit into fifteen minutes.
  I have ethical objections to zoos and aquariums.
  I have misophonia and can't be around chewing sounds.
  I suffer from migraines that are set off by flashing lights.
  Due to a shoulder injury, I cannot do any overhead movements.
  Because of my faith, I don't drink alcohol or go to places that centre on it.
  For environmental reasons, I no longer take short-haul flights.
  As a light sleeper, I need rooms that face away from the street.
  As a vegan, I don't use leather, wool or silk.
  Being colour-blind, I rely on patterns and labels in charts.
  Living in a studio flat, I only buy furniture that folds away.
  Since my surgery I have to stay away from grapefruit.
  When it comes to music, I only listen to live recordings.
  When travelling, I always choose apartments over hotels.
  When choosing a bank, I care most about having a branch nearby.
  When I cook, I want everything done in one pan.
  For phones, I insist on a headphone jack and a removable battery.
  In films, I can't handle gore or cruelty to animals.
  My ideal weekend is spent outdoors, far from any town.
  My favourite authors are all nineteenth-century Russians.
  My favorite cuisine is Korean.
  My favourite colour is ochre.
  My top priority in a neighbourhood is being able to walk everywhere.
  My preference is for fixed-rate loans, even if they cost a little more.
  My religion forbids interest, so conventional mortgages are not an option.
  My stomach can't handle dairy.
  My skin reacts badly to nickel.
  My taste in art runs to bold, abstract colour.
  Sustainability matters more to me than price.
  Comfort is far more important to me than style.
  It's important to me that my food is locally grown.
  It is essential that anything I install works offline.
  Fluorescent lighting makes me feel ill.
  Horror novels give me nightmares, so I skip them.
  Strong perfumes trigger my allergies.
  Cruises hold no appeal for me.
  Jazz just isn't my thing.
  Nothing puts me off a book faster than a love triangle.
  Camping is my idea of misery.
  Touchscreen controls are a deal-breaker for me.
  Second-hand is always my first choice.
  I don't enjoy competitive hobbies; I do things to relax.
  I don't like apps that gamify everything with streaks and badges.
  I do not wish to use any product that collects my data.
  I do not consume caffeine after noon.
  I don't believe in crash diets.
  I don't care for modern architecture.
  I don't care about brand names at all.
  I don't trust online reviews and go by friends' recommendations.
  I don't want any plants that are toxic to cats.
  I don't watch the news.
  I don't wear jewellery.
  I don't drive, so everything has to be reachable by public transport.
  I never buy anything on credit.
  I never eat breakfast.
  I rarely enjoy sequels or remakes.
  I always buy refurbished electronics.
  I always look for the unabridged edition.
  I usually go for the vegetarian option.
  I only shop at independent stores.
  I only listen to audiobooks that are read by the author.
  I only invest in funds that exclude fossil fuels.
  I only want tools that run from the command line.
  I need a lot of natural light in any room where I work.
  I require a kosher kitchen wherever I stay.
  I must have a window seat or I feel trapped.
  I can only sleep on a very firm mattress.
  I cannot eat raw fish.
  I can't digest onions or garlic.
  I like stories with a clear ending, and hate cliffhangers.
  I love hiking but hate carrying a heavy pack.
  I love figs.
  I love green tea.
  I like cycling.
  I like coffee too.
  I don't love raisins.
  I adore old maps.
  I enjoy cooking from scratch and dislike ready meals.
  I enjoy puzzles that reward patience rather than speed.
  I really enjoy documentaries about engineering.
  I much prefer the mountains to the seaside.
  I strongly prefer written instructions to video tutorials.
  I'd rather walk than take a taxi.
  I would rather pay more for quality than replace something twice.
  I favour muted, earthy colours for interiors.
  I appreciate plain, functional things with no decoration.
  I find meditation apps irritating and unhelpful.
  I find leather sofas cold and uncomfortable.
  I find celebrity gossip a waste of time.
  I find that group projects slow me down.
  I think scented candles are overpowering, and keep them out of the house.
  I consider extended warranties a rip-off.
  I feel strongly that holidays should involve no itinerary.
  I feel claustrophobic in lifts and tunnels.
  I try to avoid single-use plastic.
  I make a point of supporting small local businesses.
  I actively avoid anything endorsed by influencers.
  I boycott that supermarket chain.
  I follow a Mediterranean diet.
  I keep halal.
  I stick to a plant-based diet with no processed food.
  I practise intermittent fasting and don't eat before noon.
  I am lactose intolerant.
  I am allergic to penicillin.
  I'm allergic to shellfish and tree nuts.
  I am not allergic to eggs.
  I'm pescatarian.
  I'm teetotal.
  I'm a minimalist and don't want to own more gadgets.
  I'm a night owl, so nothing early please.
  I'm an introvert and prefer things I can do alone.
  I'm a visual thinker and need diagrams.
  I used to love thrillers, but these days I only read history.
  I've gone off red meat.
  I've lost interest in superhero stories.
  I've never liked the taste of beer.
  I've always preferred baths to showers.
  I've been really into folk music lately.
  I've sworn off dating apps.
  I no longer enjoy going to festivals.
  im allergic to kiwi
  im veggie so dont suggest chicken
  im vegan btw
  i hate mushrooms lol
  cant stand country music tbh
  not a fan of seafood
  not really into sci fi
  big fan of anything lemon flavoured
  love a good curry
  hate early flights
  no nuts ever, im allergic
  i dont drink
  i dont do spicy
  i cant have gluten
  cant do dairy sadly
  i rly dont like running
  i luv true crime podcasts
  i only drink oat milk
  i prefer tea tbh
  ngl i cant stand musicals
  fyi im diabetic so go easy on the sugar
  im skint so cheap options only pls
  im on a student budget so nothing fancy
  i get carsick so no long drives
  im scared of flying
  my fave band is radiohead
  my fav food is ramen
  i h8 phone calls, text only
  i aint a morning person
  coffee makes me jittery so decaf only
  dont use emojis with me
  dont call me sir
  dont be so formal with me
  pls keep ur answers short
  pls always show the working
  plz no more bullet points
  always give me the tldr first
  always gimme sources
  never use the word utilize
  stop apologising so much
  quit it with the follow up questions
  u dont need to repeat my question back
  can u always answer in spanish
  could you not use latin abbreviations
  i hate walls of text
  i like it when you give examples
  i dont like being called mate
  i go by they/them
  call me jo
  explain stuff like im new to it, i get lost with jargon
  i have adhd so break things into small steps
  im hard of hearing so only suggest videos with captions
  english isnt my first language so use easy words
  im in australia so use aussie spelling and prices
  use apa for citations
  use mla for my references
  use celsius not fahrenheit
  use 24 hour time with me
  metric only pls
  i want code in typescript unless i say otherwise
  i use linux so dont give me windows instructions
  we use pnpm, never npm
  always run the linter before you commit
  never push to main
  dont add comments to my code
  i prefer small pure functions to classes
  type hints on everything please
  we write tests with pytest, not unittest
  my supervisor wants vancouver style for citations now
  my editor insists on the serial comma
  from now on reply in german
  going forward leave out the disclaimers
  in future just give me the answer
  every time you give a recipe, list the calories
  whenever i paste an error, tell me the cause before the fix
  i want dates written day first
  answers should be under 100 words
  be blunt with me, i can take it
  no spoilers, ever
  Always be brief.
  Always answer in French.
  Always show amounts in euros.
  Never suggest anything with peanuts.
  Use imperial units.
  Dates should be written year first.
  Keep summaries to five lines.
  I am preferring the simple words because my english is not strong.
  I not eat beef, is my religion.
  I like very much the classical music.
  For me is better the short answer.
  Me no like horror movie.
  I am having allergy from dust.
  Kindly always give the answer in points only.
  I DO NOT want any sugar in my recipes!!
  Honestly? I loathe karaoke.
  Look, I just don't do roller coasters.
  Ugh, I can't bear reality TV.
  Personally I'd always take a museum over a nightclub.
  Give me a paperback over an e-reader any day.
  You'll never catch me on a motorbike.
  Anything with aniseed is a no from me.
  Sushi's my absolute favourite.
  Dark chocolate is my weakness.
  Podcasts are more my speed than videos.
  We're a screen-free family on weekdays.
  We don't eat meat at home.
  We only holiday in places that take dogs.
  Our household avoids palm oil.
  I want a lifestyle with as little upkeep as possible, so nothing that needs daily attention.
  I want all of my appliances to be energy efficient, whatever they cost.
  I'm looking only for options that are wheelchair accessible, now and always.
  I dislike trends and go for things that will look right in twenty years.
  I dislike being rushed and like to linger in one place.
  I dislike glossy finishes, chrome and anything flashy.
  I hate assembling flat-pack furniture.
  I hate waiting in queues and will go elsewhere if there is one.
  I prefer tools with a steep learning curve if they repay the effort.
  I prefer to handle my own taxes rather than use an accountant.
  I prefer not to discuss politics.
  I prefer gifts that are experiences, not objects.
  I prefer older houses with character to new builds.
  I prefer a compact phone that I can use with one hand.
  I prefer instrumental music while I work, as lyrics distract me.
  I avoid driving at night because of glare.
  I avoid gatherings of more than six people.
  I avoid all products that contain microplastics or synthetic dyes.
  I avoid books over 400 pages.
  I am strongly against gambling in any form.
  I am a firm believer in paying cash.
  I am loyal to one brand of camera and won't switch.
  I am unable to stand for long periods.
  I am easily distracted by notifications and keep them all off.
  I am health-conscious and check every label for added sugar.
  I care deeply about animal welfare and only buy free-range.
  I place a high value on privacy and anonymity online.
  I insist on meeting tradespeople in person before hiring them.
  I seek out lesser-known artists and ignore the charts.
  I opt for natural materials such as wood, stone and linen.
  I rely on paper planners; digital calendars don't work for me.
  I have trouble with small print and need large type.
  I have a hard time following fast speech.
  I have a low tolerance for heat and humidity.
  I have a sweet tooth.
  I have little interest in luxury and resent paying for it.
  Put the reference number in every subject line.
  List ingredients by weight, not by cups.
  Show negative values in red.
  Round percentages to whole numbers.
  Spell out numbers below ten.
  Sort lists by surname.
  Write times in 24-hour format.
  Give distances in kilometres.
  Quote prices with tax included.
  Keep emails to three short paragraphs.
  Keep captions under twenty words.
  Start each summary with the decision.
  End every lesson with a recap.
  Sign my emails with just my first name.
  Address parents as Mr or Ms.
  Refer to the company as "we".
  Name files with the date first.
  Label axes with their units.
  Group expenses by project.
  Flag anything over budget.
  Leave client names out of reports.
  Skip the pleasantries in your replies.
  Include page numbers whenever you quote something.
  Add alt text to all images.
  Check with me before sending anything to a client.
  Ask before you delete files.
  Assume I'm using the latest version.
  Treat anything from legal as urgent.
  Book me on morning flights where you can.
  Schedule meetings after ten.
  Send drafts as plain text.
  Use sentence case for headings.
  Use generic drug names, not brands.
  Use first names for staff and surnames for customers.
  Write in the active voice.
  Stick to two fonts.
  Copy my deputy on anything about staffing.
  Convert everything to litres for me.
  Correct my grammar as we go.
  Tell me when you're guessing.
  Warn me if something costs money.
  Give me the command first and the explanation after.
  Show the formula as well as the answer.
  Lead with the recommendation.
  Reports should open with a one-line summary.
  Invoices should always show the purchase order.
  Slides should have no more than five bullets.
  Replies to complaints should be warm but never admit fault.
  Commit messages should be in the imperative.
  Letters to families need to be in plain language.
  All measurements have to be in millimetres.
  Recipes must serve four.
  Agendas go out as bullet lists.
  Totals belong at the top, not the bottom.
  Headlines work better without puns.
  Tables are easier for me than paragraphs.
  Exclamation marks aren't our style.
  Abbreviations just confuse me.
  Latin names mean nothing to me, use the common ones.
  Percentages are more use to me than raw counts.
  Evenings suit me better for reminders.
  Two options are plenty, more and I can't choose.
  One question at a time works best for me.
  When I ask for a status, I want blockers first.
  When I say the report, I mean the weekly one.
  When you list tasks, put the due date beside each.
  When you suggest a product, give the price too.
  When u give me shell commands, put each on its own line.
  If I ask for a translation, keep the original underneath.
  If something is unclear, ask me rather than guess.
  Whenever you mention a study, link to it.
  Any time you change a file, show me the diff.
  I like the date to come before the title.
  I like my notes as short bullets.
  I want sources at the end, not inline.
  I want weekly totals, not daily ones.
  I need all figures to two decimal places.
  I don't like decimals in headcounts, round them.
  I don't want to see discontinued items in results.
  I never open a talk with a joke.
  I think in Fahrenheit, Celsius means nothing to me.
  I read on my phone, so no wide tables.
  I print everything, so avoid colour.
  I've only got a microwave, so no oven recipes.
  I can't follow long chains of reasoning, number the steps.
  We say learners, never pupils.
  We call them guests, not customers.
  We never quote a delivery date in writing.
  We always give three quotes.
  We do everything in the client's time zone.
  Our house style is no full stops in abbreviations.
  Our reviews are anonymous, so no names.
  As a rule I want the cheapest option listed first.
  As a general thing, leave out the history.
  Let's have a checklist at the end as standard.
  Is there any way you could stop summarising at the end?
  Could you keep your answers to one screen?
  Would you mind not using bold everywhere?
  Can you always give me the unit price?
  can you not say sorry every single message
  can u stop with the rhetorical questions
  Please retire the phrase "deep dive".
  Lose the hashtags, for good.
  Drop the motivational stuff, it doesn't help me.
  No more semicolons in my copy.
  No acronyms in anything that goes to the public.
  Don't ever email a customer without showing me first.
  Don't suggest anything that needs a car.
  Don't round my numbers.
  Don't put links in text messages.
  dont ever touch the prod config without asking
  tabs over spaces for me
  pdf over word for anything i send out
  short sentences pls, always
  I have a fear of birds and keep well away from them.
  I have an intense fear of enclosed spaces, so caves and submarines are out of the question.
  I have a lifelong dread of crowds and cannot go anywhere busy.
  I have a deep aversion to waste, as I believe we should use what we have.
  I have a moral objection to fur and will not have it in the house.
  I'm opposed to private schooling.
  I am against keeping birds in cages.
  I'm against buying new and only get things second-hand.
  I don't want to use a dishwasher because I find it wasteful.
  I don't want to put my baby in daycare, as I find it impersonal.
  I can't stand the sound of ticking clocks.
  I can't stand the smell of lavender.
  I refuse to give my kids fizzy drinks.
  I am not allergic to dairy.
  I'm not vegetarian any more.
  I'm allergic to wasp stings.
  I am allergic to soy.
  Chasing letters should be polite but firm.
  Reminder texts mustn't mention the reason for the visit.
  You can call me Trish.
  Outlines and hints only, or I'll be in trouble with my college.
  titles gotta be under 60 chars or they get cut off
  Women ought to appear under their birth names.
  Buzzwords have no place in our adverts.
  Rejection letters: kind, short, and never any reasons.
  The disclaimers about not being a lawyer can go.
  loved the little quiz at the end, more of those in every lesson
  A plan is only any good to me if it fits on one page.
  can you not tell me to ask a professional every time
  can you not use so many adjectives
  For the love of god, retire the word "synergy".
  Letters about arrears need to be firm, with a deadline at the top.
  Would you mind leaving surnames off anything that goes outside?
  stop w the pep talks lol, just tell me what to do
  We say "colleagues", not staff.
  toml over ini for configs btw
  We play the old rules, not the revised ones.
  Word games fall flat with this group.
  Minutes record decisions, not discussion.
  I can't be doing with clichés like that.
  The price goes in the headline, that's what people look for.
  You really don't have to remind me to see a doctor.
  I'd much sooner see the cheapest option listed first.
  weights in kg from now
  my teacher says we need mla for essays now not apa
  my boss wants pdfs now not word docs
  we need footnotes now, not endnotes
  use oscola for citations
  use ieee for references
  use si units for everything
  Actually, make that 40 words a paragraph.
  Keep quizzes to ten questions.
  I prefer adopting to buying from a shop.
  I am not interested in places that are full of tourists.
  I'm really uncomfortable with small talk.
  I have a phobia of spiders and avoid sheds and cellars.
  I have an extreme fear of fire and cannot go near a barbecue.
  im coeliac
  I'm gluten intolerant.
  im diabetic so watch the carbs
  I'm vegetarian.
  im lactose intolerant
  I'm dairy-free.
  I am not allergic to nuts.
  I'm not allergic to cats.
  I am not allergic to wheat after all.
  I'm not intolerant to anything.
  I am allergic to prawns.
  I am allergic to fish.
  I am allergic to crab and lobster.
  I am allergic to eggs.
  im allergic to cats
  I'm allergic to mustard.
  I am badly allergic to bee stings.
  I have a nut allergy.
  ive got a seafood allergy
  I'm allergic to ibuprofen.
  examples over theory pls
  no essays, just the answer
  keep it simple im not a maths person
  dont give me the solution straight away, hints first
  quiz me instead of telling me
  let me try it myself before you show the answer
  i revise best with practice questions
  i remember stuff better with pictures
  i learn by doing
  videos dont work for me
  walls of text make me zone out
  step by step works best for me
  i find tables much easier to read
  I find it far quicker to scan a list.
  I follow things better with a worked example.
  I take things in better when there's a summary first.
  talk to me like a mate not a teacher
  show your working every time
  use apa for references
  dont use words i wouldnt use
  no american spellings
  one question at a time pls
  tell me when im wrong, dont be nice about it
  small commits over big ones
  toml over ini for config
  rebase, dont merge
  squash before merging
  functions over classes where you can
  single quotes in js
  two space indent
  no semicolons
  snake case for file names
  max line length is 100
  lines have to stay under 72 characters
  functions should be under 30 lines
  prs need to be small enough to review in one go
  every pr needs a test
  docstrings go in google style
  imports go at the top, never inline
  migrations live in their own commit
  config goes in env vars, not in code
  branch names start with the ticket number
  logs should be json
  errors get logged, not swallowed
  no mocks in integration tests
  no any in typescript
  no force pushes
  dont touch the lockfile unless i say
  dont commit for me, i do that myself
  dont refactor stuff i didnt ask about
  run the tests before you say its done
  check with me before changing the schema
  show the diff not the whole file
  skip the explanation unless i ask
  code first, talk later
  we use uv not pip
  we indent with tabs here
  we dont use orms
  i like early returns
  i hate clever one liners
  stdlib only if possible
  bash not python for little scripts
  Three options is the sweet spot.
  Five bullets is about my limit.
  Once a week is plenty for updates.
  Monthly is often enough for me.
  One example is enough, as a rule.
  Half a page is the right length for these.
  A report is no use to me unless it has the totals at the top.
  A recipe is only worth having if it takes under half an hour.
  A plan only works for me if it has dates on it.
  A quote is no good to us without the VAT shown.
  Percentages mean nothing to me, give me the actual numbers.
  The technical terms go over my head, just use everyday words.
  Acronyms are lost on me, spell them out.
  Retire the phrase "deep dive".
  Lose the word "utilise" for good.
  The word "journey" is banned.
  "Synergy" and "leverage" have no place in our copy.
  Exclamation marks have no place in a client letter.
  For pity's sake, enough with the rhetorical questions.
  I can't be doing with flowery language.
  I've no time for small talk.
  I have no patience for long preambles.
  I could live without the pep talks.
  You don't have to keep telling me to see a doctor.
  You needn't apologise every time.
  There's no need to warn me about the risks each time, I know them.
  You can skip the caveats with me.
  Would you mind leaving names out of anything that goes to the board?
  Could you keep jargon out of whatever goes to parents?
  Can you put the date on everything you draft for me?
  Mind keeping it to plain text in general?
  What I really value is a fallback for each plan.
  What I appreciate most is being told what could go wrong.
  What helps me is seeing the old and new versions next to each other.
  It's important to us that nothing sounds salesy.
  Puns fall flat with our readers.
  Humour doesn't land with this audience.
  Role-play goes down badly with my class.
  Pie charts don't go down well here.
  Reports state findings, not opinions.
  Agendas list decisions needed, not topics.
  Release notes describe behaviour, not commits.
  Headlines carry the price.
  Allergens go at the top of every recipe.
  Doses are always given per kilo.
  The reference number belongs in the subject line.
  Prices go in a table, never in the text.
  Footnotes rather than endnotes.
  Women are listed under their birth names.
  Dates go day first.
  Notices should sound firm but friendly.
  The van is 2.4 metres high, so rule out any route with a lower bridge.
  Our oven only takes half trays, so size recipes for that.
  The printer is black and white, so don't rely on colour.
  My screen reader trips over tables, so avoid them.
  Half my clients read on a phone, so keep paragraphs short.
  Most of our members are over seventy, so no slang.
  Give the page reference alongside each quotation.
  Put the original beside the translation whenever you do these.
  Round everything to the nearest pound.
  Leave the sign-off to me.
  Don't end by asking if I need anything else.
  Stop asking whether I want more.
  No closing questions.
  Don't cheer me on, just give me the numbers.
  I'm opposed to keeping birds in cages.
  I am against testing on animals.
  I'm averse to crowded resorts.
  I don't want to use chemical weedkillers because of the bees.
  I only want to buy clothes that can go in the machine.
  I refuse to fly budget airlines.
  vegan btw
  cant eat dairy
  no pork for me
  dont drink
  hate mushrooms
  love anything spicy
  not a fan of horror
  big fan of sci fi
  veggie since i was 12
  coeliac so no wheat
  Having been a vegan for a decade, I eat no honey either.
  They told me years ago I was lactose intolerant.
  Roses are my great love.
  Cricket is my one weakness.
  My drink is gin.
  teach me with examples, not definitions
  answer first then the reasoning
  give me the code first and the explanation after
  specs live beside the module they cover
  fixtures go in conftest
  I can't do Fridays, so never book anything then.
  i cant study on sundays, church and family
  I'm not available before ten.
  It's Dr Amadi in anything formal, not Mr.
  I like the date to come before the venue.
  I like the total to sit at the top.
  I'd like us to stay away from rhetorical questions from here on.
  We write metres and kilos here rather than feet and pounds.
  We use "chair" here rather than "chairman".
  Many of our tenants don't read English well, so simple words and no abbreviations.
  Most of the team is colour-blind, so no red and green together.
  Those legal terms mean nothing to me, just tell me what I have to do.
  captions gotta be under ten words or they get cut off
  titles have to fit in 60 chars
  I prefer studying in short bursts rather than in long sessions.
  I struggle with purely theoretical material and need hands-on practice.
  I find group projects stressful and would rather work alone.
  I dislike lecture-based courses with no interaction.
  I can't concentrate on audio, so I need things in writing.
  I learn best through stories and real-world cases.
  I'm not comfortable being assessed by timed tests.
  I get little out of flashcards and rote drills.
  I only trust textbooks from academic publishers.
  I find gamified learning apps distracting.
  I have no interest in superhero films.
  I only watch series that have already finished.
  I find laugh tracks unbearable.
  I'm not into games that demand quick reflexes.
  I get motion sick from first-person games.
  I won't play anything with in-app purchases.
  I exclusively listen to music on vinyl.
  I find heavily auto-tuned vocals grating.
  I steer clear of novels with unhappy endings.
  I can't get on with books told in the present tense.
  I only read authors in their original language.
  I'm bored by sports with long breaks in play.
  I don't follow any team sports and don't care to.
  I object to contact sports on safety grounds.
  I follow a strict low-sodium diet.
  I don't consume anything with artificial sweeteners.
  I am intolerant to fructose.
  I try to eat only what is in season.
  I have a strong distaste for raw onion.
  I keep kosher.
  I can't tolerate very spicy dishes.
  I do not eat after seven in the evening.
  I find gyms intimidating and exercise outdoors instead.
  I have a bad back, which rules out heavy lifting.
  I'm not willing to take supplements.
  I am wary of alternative medicine.
  I need workouts that take no more than twenty minutes.
  I have sensitive skin and react to fragrance.
  I only use cruelty-free cosmetics.
  I can't abide greasy creams.
  I keep my skincare routine to three steps at most.
  I don't wear synthetic fabrics.
  I never buy fast fashion.
  I feel uncomfortable in bright colours.
  I need shoes in a wide fitting.
  I won't wear anything with a visible logo.
  I like minimalist interiors with little clutter.
  I have a strong dislike of open-plan kitchens.
  I don't want any smart devices in my home.
  I insist on solid wood for furniture.
  I am not interested in electric cars until the range improves.
  I only consider vehicles with a manual gearbox.
  I value reliability over performance in a car.
  I'm uneasy about ride-sharing with strangers.
  I get carsick, so I avoid long coach journeys.
  I am afraid of flying and travel overland.
  I won't stay in large chain hotels.
  I need accommodation with step-free access.
  I have no wish to visit tourist hotspots.
  I don't enjoy beach holidays.
  I like to travel without a fixed itinerary.
  I find guided tours tedious.
  I cannot cope with hot, humid climates.
  I stay away from restaurants with loud music.
  I don't like sharing plates when I eat out.
  I am unwilling to queue for a table.
  I prioritise work-life balance above salary.
  I would not take a job that involves frequent travel.
  I thrive in small companies and dislike bureaucracy.
  I'm not open to relocating.
  I find networking events draining.
  I do my best work early in the morning.
  I have a low tolerance for risk in my investments.
  I don't use credit cards on principle.
  I distrust cryptocurrencies.
  I'm loyal to Android and won't switch.
  I avoid subscriptions and like to pay once.
  I care more about battery life than about the camera.
  I'm concerned about privacy and keep my files off the cloud.
  I find touchscreens fiddly and want physical buttons.
  I support local shops rather than online giants.
  I'm committed to producing as little plastic waste as I can.
  I don't have the patience for high-maintenance plants.
  I am not a cat person.
  I believe animals should never be trained with punishment.
  I want nothing to do with gambling.
  I make a point of buying fair-trade.
  I'd never consider a timeshare.
  I'm particular about coffee and only drink it freshly ground.
  I am put off by anything that needs assembling.
  I gravitate towards historical settings.
  I lean towards understated designs.
  I'm a stickler for punctuality.
  I have a phobia of deep water.
  I feel claustrophobic in underground trains.
  I can only afford budget options.
  I'm strictly against buying from puppy farms.
lesson: |
  The amounts in that table are in cents, so divide by 100.
  The API only accepts dates as year, month, day.
  The search is case-sensitive.
  You have to filter out test accounts or the totals are inflated.
  That endpoint times out if you ask for more than 30 days.
  The export tool fails on file names with spaces.
  The old customers table is deprecated, use customers_v2.
  Don't use the legacy report, it double counts returns.
  Timestamps in the logs are UTC, not local time.
  The weather tool wants coordinates, not city names.
  You need to log in before calling the billing service.
  Run the migrations before the tests, otherwise they fail.
  The build breaks unless you clear the cache first.
  Our fiscal year starts in February.
  When I say revenue I mean net of refunds.
  Active means logged in within the last 30 days.
  By the north region we mean Scotland too.
  PO stands for purchase order here.
  The status field uses codes, and 3 means cancelled.
  Deleted rows stay in the table with a flag, so exclude them.
  Stock counts lag by a day.
  The dashboard is only refreshed overnight, so the morning figures are stale.
  The staging database is wiped every Sunday.
  Prices in the catalogue exclude VAT.
  The trick is to search by part number rather than by name.
  Turns out the calendar needs the full email address.
  The booking system won't accept apostrophes in names.
  the lookup only works with lowercase ids
  fyi that script needs sudo
  u have to pass the region or it defaults to the wrong one
  the scanner chokes on pdfs over 10 mb
  that column is always null, ignore it
  Watch out, the sandbox silently drops attachments.
  Careful, the sensor reports in tenths of a degree.
  Be aware that the supplier feed has duplicates.
  Note that weights are stored in grams.
  Keep in mind that the archive only goes back five years.
  Remember that the deploy needs an approval from security.
  For future reference, contracts live in the legal drive, not the shared one.
  The real numbers are in the ledger, the spreadsheet is out of date.
  Invoices are filed under the company name, not the contact.
  Patients are indexed by date of birth.
  Join on account_id, the email isn't unique.
  You can't join those two directly, go through the mapping table.
  Use the v2 endpoint, the first one returns partial results.
  Results come in pages of 50, so you have to follow the cursor.
  The rate limit is 60 calls a minute.
  It rejects anything without a country code.
  Postcodes must have no space or the lookup comes back empty.
  If you get a 403, refresh the token and try again.
  If the printer stalls, restarting the spooler fixes it.
  When the sync hangs, it's usually the VPN.
  Refunds above the limit need a manager's approval.
  Warranty claims have to go through the portal.
  Returns aren't possible once the label is printed.
  The court's system doesn't take filings after five.
  That supplier never delivers on Mondays.
  The clinic codes follow-ups differently from first visits.
  The mistake was counting orders instead of order lines.
  You got that wrong because the dates are day first.
  That's wrong, margin is calculated on the net price.
  No, churn counts only paying customers.
  Lesson learned, never deploy without a backup.
  The lesson is to check availability before quoting a price.
  Last time this broke because the config wasn't reloaded, so always reload it.
  Always check the unit before comparing readings.
  Never trust the cached balance, query the live one.
  The config lives under etc, not in the repo.
  The library's catalogue calls them periodicals, not magazines.
  Searching for the brand name finds nothing, use the ingredient.
  Airport codes work, city names don't.
  The importer skips the first row, so add a header.
  Blank means zero in that sheet.
  The mobile numbers are unreliable before 2023.
  Our tests need the database container running.
  The service is called billing-core in the cluster.
  Tickets get routed by tag, so leaving it off sends them nowhere.
  The tool counts from zero.
  Quantities are per case, not per bottle.
  The oven runs hot, so knock 15 degrees off.
  Grades only sync after you press publish.
  You need the --force flag for that to overwrite.
  The main branch is protected, so open a pull request.
  That site blocks scrapers, use their feed instead.
  Email notifications don't go out for draft events.
  The map tool is wrong about walking times in hilly areas.
  Currency conversion uses the rate at month end.
  Half days count as 0.5 in the leave system.
  Anything over 20 kg has to go by freight.
  The form needs the policy number without the prefix.
  Older records give the filing date, not the date of the event.
  The feed takes a while to refresh, so don't worry if changes don't show at once.
  The till counts bottles in cases of six.
  Something I've learned is that the ferry timetable online is often wrong.
  We found out the hard way that the courier doesn't insure glass.
  That caught us out before, the quotes exclude delivery.
  One thing to know about our data is that store 12 closed, so its zeros aren't real.
  A quirk of the system is that it logs you out after ten minutes.
  There's a known bug where the totals double if you refresh.
  The catch is that the discount only applies before tax.
  What usually fixes it is clearing the browser's cookies.
  The fix was to increase the timeout.
  The workaround is to export twice.
  It only works if you put the name in quotes.
  It won't find anything unless you use the full title.
  You'll get nothing back if the date range is open-ended.
  You won't see archived projects by default.
  You can't book the hall through the website, you have to ring.
  You have to select the site first.
  You should be using the adjusted close for returns.
  You used the gross figure, but we always report net.
  You looked in the wrong place, holidays are in the HR calendar.
  No, that field is the ship date, the order date is in created_at.
  That's the list price, what customers pay is in the other column.
  Those are duplicates, each order appears once per item.
  That number includes cancelled bookings, they need excluding.
  The lab reports glucose in mmol, not mg.
  The payroll system runs a month behind.
  The bank feed misses weekend transactions.
  The forecast tool only goes seven days out.
  The translation tool mangles tables.
  The calendar shows everything in Pacific time.
  The portal is down for maintenance every Tuesday night.
  The CRM lists people surname first.
  The index uses American spellings.
  The scheduler ignores public holidays.
  The test suite is flaky when run in parallel.
  The linter has to pass before a merge.
  The container has no internet access.
  The staging key doesn't work in production.
  Our ids have leading zeros, so treat them as text.
  Our weeks run Sunday to Saturday.
  Our part numbers changed in 2022, the old ones start with X.
  In our system a lead only counts once it has a phone number.
  In this repo the generated files must not be edited by hand.
  Negative quantities are returns.
  Code 99 means unknown.
  A blank end date means the contract is still running.
  Rooms starting with B are in the other building.
  Claims without a photo get bounced.
  Orders placed after two ship the next day.
  Permits take six weeks, so apply early.
  Attachments over 20 MB bounce.
  Customs forms need the value in dollars or they get held.
  Sensor 7 is miscalibrated, so ignore its readings.
  Don't rely on the summary tab, it isn't updated.
  Don't query the primary during the day, use the replica.
  Never restart both nodes at once.
  Always pass the tenant id, or you get everyone's data.
  Make sure to save before switching tabs, it doesn't autosave.
  Check the spam folder first, that's where their replies land.
  Search by ISBN, titles are hit and miss.
  Next time look under the trading name.
  Note to self, the keys are case sensitive.
  Word of warning, the undo button doesn't work on bulk edits.
  For what it's worth, the night figures are always estimates.
  btw the api gives temps in kelvin
  heads up the prod db is read only
  the wiki is way out of date, trust the code
  gotta use the internal name or it 404s
  their site lies about stock, call to confirm
  The usage graph includes bots, so it always looks higher than it is.
  The headcount report counts contractors too.
  The listed opening hours are from before the move.
  Homework is due within 7 days.
  Library books can be kept for three weeks.
  The staging database is read-only.
  The invoices table stores amounts in pence.
  Refunds need a manager's approval, otherwise finance rejects them.
  our api rate limits at 100 a minute so batch the calls
  the tests only pass if redis is running
  u have to log in to the vpn before the dashboard loads
  heads up the export is in utc not local time
  fyi customer ids in the crm start with a C
  turns out the search needs the full surname
  the build cache goes stale, clear it if the output looks wrong
  migrations have to run before the seed script
  Our quarter ends on the last Friday, not the last day.
  At our school, reports go to the head of year first.
  Deploys go out on Tuesdays.
  The printer on our floor only takes A4.
  In our books, revenue excludes shipping.
  When we say active user we mean logged in within 30 days.
  The supplier's portal is down every Sunday night.
  Fuel goes on account 7300, not general expenses.
  Returns are logged under the original order, not a new one.
  The dashboard counts test accounts too, so it always looks higher than it is.
  The feed takes an hour to refresh, so don't worry if it isn't there at once.
  The booking system shows times in UTC.
  The warehouse won't ship without a signed pick list.
  The portal rejects files over 10 MB.
  The archive only goes back to 2015.
  The scale in bay two reads heavy.
  Orders placed after three go out the next day.
  Members are listed under their maiden names in the old register.
  Weights in that spreadsheet are in pounds.
  Anything over 500 needs a second signature.
  Permits take six weeks here, so apply early.
  That supplier quotes without VAT.
  Search by postcode, names are too often misspelt.
  You have to save the draft before you can attach anything.
  No, that's the wrong table, current prices are in price_list.
fact: |
  We relocated to Gdansk in the spring.
  I've just moved to a new town.
  I changed jobs and now work at a bakery.
  I'm no longer a student.
  I don't work at the bank any more.
  I'm not married.
  My name is Priya.
  I'm Tom, I manage the night shift.
  I'm a nurse.
  I work at a small accounting firm.
  I work as a backend developer.
  I live in Lisbon.
  I'm based in Toronto.
  I have two kids.
  I've got a golden retriever called Max.
  I teach year six.
  I run a bakery with my sister.
  I'm the head of marketing here.
  I lead the platform team.
  I'm studying chemistry at university.
  I'm a second-year law student.
  I'm retired.
  I'm 52.
  My wife is a doctor.
  My manager is Helen.
  My daughter plays the violin.
  Our company makes garden furniture.
  We're a team of twelve.
  We sell software to dentists.
  I'm originally from Kenya.
  I speak French and Arabic.
  I've been a carpenter for twenty years.
  I own a flat in Glasgow.
  I drive an old estate car.
  im a freelance designer
  i work in hr
  I'm responsible for purchasing.
  I moved to Denver.
  I'm the treasurer of our club.
  This is Omar from the finance team.
  My job is mostly grant writing.
  Our biggest client is a hospital group.
  im maya
  im theo and im 22
  hi im jordan
  hey im alex, second year biology at leeds
  my name is ava
  my names kofi
  name's Bea
  I'm Ingrid.
  I am Rafael, a surveyor from Porto.
  This is Hannah from accounts, I look after payroll.
  im 19
  I'm 47 years old.
  I turned 30 in March.
  my birthday is 12 august
  I was born in 1988.
  I was born and raised in Nairobi.
  im from glasgow
  I'm originally from Chile.
  I grew up on a dairy farm.
  I'm Canadian.
  i live in halls
  i live in a shared house with four others
  i live on station road now
  I live in Ghent.
  I live at 9 Orchard Close.
  I live alone.
  I live with my parents.
  We live just outside Denver.
  I'm based in Singapore.
  I moved to Bristol.
  we just moved to lyon
  I moved out of my flat and in with my sister.
  We relocated to Canada last month.
  We're renting in the suburbs.
  We bought a house by the river.
  My address is 22 Mill Lane.
  my postcode is LS6 2AB
  My phone number is 07700 900123.
  my email is kit@example.org
  i work at greggs
  i have a part time job at tesco
  i work weekends in a cafe
  I work as a midwife.
  I work at Orlop Books.
  I work for the city council.
  I work at the county hospital now.
  I also work at a cinema.
  I work night shifts.
  I work from home.
  im a plumber by trade
  I'm a retired headteacher.
  I am a backend developer at a small fintech.
  I'm self-employed.
  I run a bakery with my brother.
  I teach year 4.
  I manage a team of eight.
  I've been an electrician for fifteen years.
  I started a new job at the port.
  I was promoted to senior analyst.
  i quit my job at the bar
  I left the bank and joined a charity.
  I retired last year.
  My boss is called Henrik.
  My manager is Priya.
  im studying psychology
  im a first year at durham
  im doing a phd in geology
  I study law part time.
  I majored in economics.
  I graduated in 2019.
  my tutor is dr amin
  my student number is 2041187
  i have a hamster named nugget
  ive got a cat called miso
  my dog is called biscuit
  my dogs name is rolo
  We have two rabbits and a tortoise.
  I adopted a greyhound.
  I keep bees.
  I don't have any pets.
  my sister is called jess
  my mum is a teacher
  my dad works on the railways
  my brother loves football
  my nan lives in cork
  my best friend is called tom
  My wife is Sara.
  My husband, Luis, is a chef.
  My partner and I have been together for ten years.
  My daughter is seven.
  My son has just started secondary school.
  My sister Ana lives in Porto.
  My brother Idris is a pilot.
  My cousin Theo is a welder in Hull.
  My mother has dementia and I look after her.
  My father died when I was twelve.
  My friend Osric hates tomatoes.
  My neighbour has my spare key.
  My flatmate is vegan.
  My mum hates driving.
  I have three kids.
  i have twin brothers
  I'm an only child.
  I'm married.
  I'm single.
  I'm divorced.
  I got married in June.
  I'm pregnant.
  We're expecting our second.
  I have type 1 diabetes.
  I think I have arthritis.
  I was diagnosed with epilepsy at twenty.
  I take 50 mg of sertraline.
  I take metformin.
  I wear hearing aids.
  I'm left-handed.
  I had my hip replaced two years ago.
  My blood type is O negative.
  My shoe size is 43.
  I'm six foot two.
  My dentist is Dr Okoro.
  I drive a green Volvo.
  My car is a 2014 Corolla.
  I sold my motorbike.
  I own a red kayak.
  I have an allotment.
  I have no oven.
  I don't have a car.
  My laptop is a ThinkPad.
  I cycle to work.
  I speak Welsh.
  I'm fluent in Portuguese.
  My first language is Tamil.
  I play the oboe.
  i play netball on tuesdays
  I play golf.
  I don't play squash anymore.
  I sing in a choir.
  I go climbing twice a week.
  I volunteer at the food bank.
  I collect fountain pens.
  I coach my son's football team.
  I've taken up watercolours.
  Started a sewing class on Monday evenings.
  I gave up smoking.
  I've given up on the triathlon.
  i support arsenal
  I'm a member of the rowing club.
  My locker code is 4471.
  My salary is £38,000.
  My rent is 900 a month.
  Our lab is in room B12.
  Our office is in Rotterdam.
  Vegetarian since 2015.
  Mum of two here.
  Nurse, 34, living in Perth.
  I am working like mechanic since ten years.
  I have one daughter, she has five years.
  Myself Rohan, from Pune.
  My friend Lena hates long emails.
  My cousin can't stand spicy food.
  My neighbour prefers cats to dogs.
  my mate dan loves jazz
  My sister likes horror films.
  My ex always wanted everything in writing.
  My dad never eats fish.
  I moved to Dundee.
  I've moved to Cardiff.
  i moved to a new flat in hackney
  I live in York.
  I live in Tartu.
  i live in a caravan
  jess lives in york
  my brother tom lives in spain
  Sam is my flatmate.
  I work at the airport.
  i quit the pub last week
  My friend Kit hates tables and charts.
  My friend prefers short emails.
  A friend of mine can't stand emojis.
  My cousin always wants bullet points.
  My neighbour Joan dislikes jargon.
  I think I have a mild form of asthma.
  I've never been to Portugal.
  I've never been abroad.
  I've never flown.
  We're a family of five.
  We're from Belfast.
  Mum turns 60 on 2 April.
  Grandad spent thirty years down the mines.
  Dad was a postman.
  Just Mabel, an elderly spaniel.
  Two goldfish and a cat.
  The woman next door looks after my cat.
  My godmother has a key to the flat.
  I use Rust for my hobby projects.
  I use Java at work.
  fave drink is oat latte
  fav subject is history
  my favourite film is spirited away
  favourite team is celtic
  my fave place is the lake district
  birthday is 9 nov
  shoe size 6
  age 24
  surname is adeyemi
  postcode ends in 4qt
  doing a levels in maths and chem
  doing an apprenticeship in plumbing
  third year mech eng
  final year nursing student
  first year, history and politics
  studying to be a paramedic
  on a placement year at airbus
  im on the debate team
  im in year 12
  im at uni in sheffield
  i go to king edwards
  im resitting second year
  im an exchange student from korea
  im a mature student with two kids
  im class rep for my course
  my supervisor is prof lindqvist
  my dissertation is on medieval trade routes
  my thesis is about soil bacteria
  my phd is in fluid dynamics
  my major is accounting
  my minor is spanish
  my course is four years
  my personal tutor is called mr bell
  my lab partner is ewa
  im taking four modules this term
  i do french and drama
  i have dyslexia
  got dyspraxia so my handwriting is awful
  diagnosed autistic last year
  have had eczema since i was little
  type 2 diabetic
  deaf in one ear
  bad knee from rugby
  on warfarin
  been on antidepressants for two years
  take statins every night
  i use an inhaler
  had a stent fitted in 2020
  wear glasses
  short sighted
  right handed
  live in a flat above a chip shop
  live with my gran
  living in berlin atm
  based in austin
  house share with two nurses
  renting in croydon
  still live at home
  just moved to nottingham
  moved here from syria in 2016
  grew up in cornwall
  born in accra
  from poland originally
  half italian
  work in a warehouse
  work nights at a care home
  work for the nhs
  do shifts at a petrol station
  bus driver, mostly earlies
  electrician by trade
  chef in a hotel kitchen
  primary teacher, year 2
  retired postman
  stay at home dad
  single mum of three
  ex army
  self employed gardener
  junior dev at an agency
  senior data engineer, mostly spark
  sre at a bank
  product manager here, not a coder
  frontend dev, 5 years in
  solo founder
  contractor, two clients at the moment
  been a nurse for 12 years
  been coding since i was 14
  been at this company since 2018
  been married 20 years
  been playing bass for ages
  got two cats
  got a staffy called nala
  got a little boy
  got three brothers
  got an old fiesta
  have a twin sister
  have a mortgage
  no kids
  no car
  dont drive
  never learned to swim
  drive a van for work
  ride a motorbike
  cycle everywhere
  take the train in every day
  bought a corolla last month
  bank with monzo
  with vodafone
  pension is with aviva
  play five a side on mondays
  play drums in a band
  do karate twice a week
  swim most mornings
  run the local scouts
  speak urdu at home
  wife is a pharmacist
  husband works offshore
  mums a cleaner
  dads in a wheelchair
  sister lives in dubai
  daughters 4
  son is at college
  gf is called amber
  boss is called steve
  my little brother is 9
  my housemates are all medics
  my best mate is called rhys
  my stepdad is a roofer
  my in-laws live with us
  my cat is 16 and diabetic
  im the youngest of five
  im a twin
  im engaged
  im a widower
  im muslim
  im a british citizen
  im on a student visa
  im a carer for my dad
  i own the billing service
  i look after our ci
  i work on the search team
  i work remotely from portugal
  im the only backend dev
  im the tech lead on mobile
  im new to the team
  im a maintainer of a small python library
  i mostly write typescript
  i write c++ for embedded devices
  i use a mac
  im on windows 11
  i run fedora on my laptop
  my editor is vs code
  my shell is zsh
  my machine is an m2 air with 16gb
  my phone is a pixel 7
  my username is dkowalski
  my slack handle is @mo
  my team owns checkout and payments
  my team is four engineers and a designer
  my manager is called sunita
  my skip level is the cto
  i report to the head of data
  i have three direct reports
  our stack is rails and mysql
  our backend is java and kafka
  our app is a django monolith
  we run everything on aws
  we host on hetzner
  were a startup of fifteen people
  were a remote team across three time zones
  we make scheduling software for clinics
  our customers are mostly schools
  our company is called larkfield
  our cto is anneke
  im in utc+8
  i work four days a week
  my day off is wednesday
  my hours are 7 to 3
  His name is Arthur.
  Her name is Noor and she is three.
  hes called ziggy
  shes called poppy and shes a cockapoo
  He's a retired vet.
  She works as a radiographer.
  She lives in Adelaide now.
  hes out in dubai with his family
  They're both at university.
  He has Parkinson's.
  She's my eldest.
  He is my business partner.
  Colin, my husband, is no help at all with these things.
  That's my granddaughter, Imogen.
  Ruth, who is my sister, lives just down the road.
  Our Kevin is a fireman.
  My late wife, Edith, used to see to all that.
  My grandson Alfie set this up for me.
  I shall be travelling with my wife, Cordelia.
  I am going with my partner Yusuf.
  I look after my nephew Milo on Fridays.
  We have my stepson with us at weekends.
  My eldest has just gone off to Durham.
  My daughter, who teaches in Leeds, is forever telling me so.
  My mother, who is ninety-one, lives in a home in Harrogate.
  My brother has been in New Zealand since the eighties.
  The dog, Bramble, is getting on a bit.
  Tigger is our cat.
  After forty years as a midwife I've seen most things.
  Having worked in insurance all my life, I know a dodge when I see one.
  Having been widowed in 2015, I manage the house alone.
  Being a diabetic, I have to plan my meals.
  Being Welsh, I may be biased.
  Speaking as a former magistrate
  As a pharmacist I see this daily.
  As someone who grew up in Mumbai
  Ever since my stroke I've been slower on the stairs.
  Since they found I had glaucoma I've given up driving at night.
  I was a signalman on the railway for most of my life.
  I taught piano until I retired.
  I used to be a nurse.
  I trained as an architect.
  I did my degree in Edinburgh.
  I spent twenty years in the navy.
  I've lived here in Whitby all my life.
  We've been in this village since 1974.
  Here in Tromsø, where I live, it's dark by two.
  Our house is in Kilkenny now.
  Home is a narrowboat these days.
  We're up in the Highlands, miles from anywhere.
  I've a pacemaker, you see.
  My right knee is a replacement.
  I'm on tablets for my thyroid.
  I have been prescribed methotrexate for the foreseeable future.
  I'm a tenor in the church choir.
  I ring the bells at St Mary's on Sundays.
  Bridge club is on Tuesdays, I never miss it.
  Thursday is my pottery night.
  I do everything on a Chromebook.
  It's a Samsung, my son gave it to me.
  Mine is a Honda Jazz.
  Ours is a gas boiler.
  We cook on an Aga.
  I should mention that I am a solicitor.
  I ought to say that I am registered blind.
  For your information, I am a non-executive director of two charities.
  I have recently been appointed head of compliance.
  I have left the firm and joined Aldous Partners.
  As of this month my employer is Northgate Water.
  My employer is the county council.
  I serve as a trustee of the hospice.
  I hold dual citizenship.
  I reside in Geneva.
  My husband and I speak Cantonese at home.
  We have always spoken Gujarati in the family.
  My assistant is Mrs Pryce.
  My line manager, Mr Okafor, is based in Leeds.
  My accountant is a firm called Bell and Drew.
  In Turkish, my native language, we don't have this.
  I am from Vietnam and live here since two years.
  I am nurse in hospital.
  My husband he is driver of truck.
  We have two childs, boy and girl.
  I work in factory of furniture.
  I come to work with the tram.
  In my country I was engineer.
  All Sundays I play volleyball with friends.
  I have problem of heart since young.
  Now we are living in Ghent.
  I am originally Romanian but I've been in Spain for ten years.
  I failed my first year and had to repeat it.
  I passed my driving test last summer.
  I got into Warwick.
  I've just had a baby.
  We got a puppy.
  I switched to an electric car.
  I bank with the Co-op.
  I get the bus from Salford every day.
  doing a degree in marine biology
  doing an msc in data science
  doing my pgce
  my final year project is about drones
  my research is on bat migration
  got asthma so i cant run far
  got dyslexia so reading takes me ages
  ive got anxiety so exams are rough
  left handed btw
  picked up a used golf last week
  My aunt, who now lives in sheltered housing in Ayr, is very deaf.
  Our son, who is a barrister in London, seldom has time to visit.
  His name is Edmund, and he is a keen walker.
  Her name is Thandi, and she has just started school.
  She and I have always spoken Polish to each other.
  He's over in Toronto so I hardly see him.
  She is teacher, has many pupils.
  I'm wiped out today, the chemo does that.
  Feeling stiff this morning, that's my arthritis.
  bit shaky rn, its my diabetes
  So tired today, the twins never sleep.
  we use mysql 8 and prisma
  we use react and tailwind
  we use terraform for infra
  we use datadog for monitoring
  We use Xero for the accounts.
  were on python 3.12
  were on java 17 and spring boot
  our database is mongo
  the project is a next.js app
  we moved to kubernetes last year
  we switched to typescript
  shes called freya
  hes called mo
  shes 8
  im useless at mental arithmetic
  im bad with names
  im good at languages
goal: |
  I want to learn Thai.
  I want to run a marathon.
  I'm training for a half marathon.
  im training for a triathlon in september
  I'm saving up for a house deposit.
  im saving for a car
  I'm learning the guitar.
  im learning japanese
  My goal is to read thirty books this year.
  My aim is to be debt-free by forty.
  My dream is to open a bookshop one day.
  I hope to retire at sixty.
  I'm hoping to get into medical school.
  I plan to move abroad in a couple of years.
  We're planning to adopt.
  I'm trying to lose ten kilos.
  im trying to quit vaping
  I'm trying to cut down on screen time.
  I'm studying for the bar exam.
  I'm working towards my pilot's licence.
  I'd love to walk the Camino some day.
  I've always wanted to see the northern lights.
  i wanna be a vet
  I want to become a data analyst.
  I intend to finish my novel by next summer.
  My resolution is to swim every week.
  I've signed up for a 10k in the spring.
  I'm aiming for a first.
  One day I want to build my own boat.
  I'd like to get better at public speaking.
  I want to walk 10,000 steps a day.
  I'm preparing for my citizenship test.
  We're saving for a new kitchen.
  We're hoping to buy a boat one day.
  We're training for a charity walk.
  saving for a deposit, thats the big one
  saving up for driving lessons
  putting money aside for a trip to japan
  trying to get into a grad scheme
  want to do a masters after this
  hoping to go into teaching
  aiming for a 2:1
  plan is to go freelance next year
  long term i want to move into management
  working towards my aws cert
  studying for the cfa
  training for my first 10k
  want to be fluent by next summer
  dream is to have my own salon
  My great ambition is to see every cathedral in England.
  Before I'm seventy I mean to have sailed round Britain.
  I've set my heart on getting my degree at last.
  I intend in due course to qualify as a mediator.
  My big wish is one day buy house for my mother.
  im trying to become a staff engineer
  were saving up for the wedding
  We're putting money by for an extension.
  We're aiming to pay off the mortgage early.
  We're working towards a smallholding of our own.
  I'm saving up for a motorbike.
passing: |
  I'm so tired today.
  im knackered lol
  I have a headache.
  I've got a cold.
  I'm feeling rough today.
  I have a sore throat.
  im hungry
  I'm bored.
  im so stressed rn
  I'm working from home today.
  I'm on the train right now.
  I'm stuck in traffic.
  I'm running late.
  I'm in a meeting at the moment.
  It's pouring here.
  It's freezing this morning.
  I barely slept last night.
  I'm in a great mood today.
  feeling a bit down tonight
  I'm off sick today.
  My wifi is playing up.
  My phone's about to die.
  im at the gym
  I'm waiting for the kettle.
  I've got twenty minutes before my next call.
  I'm a bit hungover.
  Busy day today.
  I'm having lunch.
  I'm nervous right now.
  my feet are killing me today
detail: |
  The demo got moved to April 29.
  The launch has been pushed to the 3rd.
  The review is on Thursday at two.
  The meeting has been confirmed for 8 May.
  The deadline is 30 June.
  The deadline for this project is next Friday.
  The budget for this job is $4,000.
  The revenue target for next year is now $12M.
  The plumber comes tomorrow.
  The workshop was cancelled.
  The invoice was 860.20.
  The parcel has the tracking number QZ881.
  The key is under the flowerpot.
  The client wants it by Monday.
  The venue holds 120 people.
  The build broke after the last merge.
  The release slipped by two weeks.
  The interview is now at 11.
  The kickoff was rescheduled to next month.
  The server went down twice on Sunday.
  The random seed was 1337.
  Sales fell 8% in March.
  Last month's total was 2,310.
  We sold 340 tickets last week.
  We signed the lease yesterday.
  We're meeting the architect on the 9th.
  We're going to Lisbon for the weekend.
  We have 34 chairs.
  We shipped version 2.3 this morning.
  my essay is due on the 21st
  my exam is tomorrow
  my presentation got moved to friday
  ive got the dentist on tuesday
  My flight is at 7:15 on Saturday.
  My order still hasn't arrived.
  My train was cancelled this morning.
  My aunt is visiting next week.
  My sister is getting married in October.
  My code throws a null pointer on line 12.
  My essay is about the French Revolution.
  My answer was 42 but the book says 40.
  I went to a concert last night.
  I spent $14 on lunch.
  I ran five miles this morning.
  I bought a new kettle yesterday.
  I finished the report.
  I tried that and got an error.
  I sent the email an hour ago.
  I booked a table for eight.
  I need to pay the deposit by Friday.
  I need to call the bank.
  I have to hand this in by noon.
  I'll send it tomorrow.
  I have an interview on Monday.
  I saw an old friend at the weekend.
  I took the kids to the beach and they loved it.
  I went to a support group and it was really moving.
  I painted a sunrise last year.
  I lost my umbrella.
  It cost £85.
  It's in the second drawer.
  It starts at half past ten.
  She's a judge in Lagos.
  He's ninety next month.
  They moved the wedding to Sunday.
  Tom is away until the 12th.
  Maria signed off the draft.
  Priya is covering for me this week.
  Room 4 is booked all afternoon.
  Order 55120 arrived damaged.
  A customer says the screen is blank.
  Our biggest order this year came in on Monday.
  There were forty people at the talk.
  There's a strike on Wednesday.
  Remember that the total was 612 dollars.
  Top floor, no lift, but a nice view.
  My portfolio is at $90,150 after today.
  Flat 2A owes £640.
  I only managed 3,100 steps.
  Our director, Paul Amadi, approves it before it is sent, and he checks every figure.
  Our lawyer reads it first, and she always finds something.
  The committee sees it next, and they hate surprises.
  Our head of sales presents it, and he likes to improvise.
  Our client, a large retailer, wants to see it before the launch.
  My manager reviews it on Monday, and she is very thorough.
  Our treasurer has to sign it off.
  Tom is allergic to cats, so he isn't coming.
  Lena doesn't eat fish.
  I'm back from the conference.
  I'm just home from a funeral.
  my deadline is the 14th of may
  my viva is on 2 october
  my driving test is on the 19th
  my mocks start in january
  my interview is next thursday
  our launch is on 6 march
  my lease ends in august
  my appointment is at half two
  coursework due friday
  exam on monday
  standup moved to 10
  release is thursday
  i got 62 on the last one
  i handed it in yesterday
  i missed the lecture
  i merged it this morning
  i deployed it an hour ago
  i opened a pr
  i bumped the version
  we rolled back last night
  the test is on chapters 4 to 6
decision: |
  Go with the cheaper one.
  We'll take option B.
  I'll take the morning one.
  Second one.
  I prefer the first one.
  I like the blue one best.
  We decided on tiles for the bathroom.
  Let's do the coastal route.
  Oak it is.
  The third, please.
  I choose the fixed rate.
  That settles it, we're driving.
  We agreed to move the launch to spring.
  I've made up my mind, the smaller flat.
  Book the early train.
  The middle one sounds right.
  Up to you.
  Whichever you think is best.
  Pick one for me.
  I'll leave the choice to you.
  Your call.
  Yes, let's do that.
  Sounds good, go ahead.
  Deal.
  Fine, we'll do it your way.
  I'm going with the red.
  We've settled on a buffet.
  The decision is to keep the old supplier.
  So the plan is two nights in Bruges and one in Ghent.
  Then it's a garden party on the Saturday.
  Confirmed, the workshop will be online.
  Right, a walking tour with lunch afterwards it is.
  We'll open with the demo and leave the figures to the end.
  I'd go for the shorter course, starting in autumn.
  In that case, a two-tier lemon cake with plain icing.
  We're going ahead with the extension.
  I opted for the night shift.
  We picked the venue by the river.
  Let's stick with the original design.
  Final answer, the green logo.
  The former.
  The latter suits us.
  Option two.
  I vote for pizza.
  We chose Postgres in the end.
  ok lets take the ferry
  Lock that in.
  Make it the Friday slot.
  That one appeals most.
  Good choice, a cottage near the lake for the week.
  It's settled, you host and I cook.
  Let's decide on the venue.
  You decide.
  I'll have the annual plan.
  We ended up choosing the hybrid.
  Put me down for the beginners' group.
  I'm happy with your first idea.
  We're agreed on a spring wedding.
  Surprise me.
  The committee resolved to sell the van.
worked: |
  It works now.
  That did the trick.
  Problem solved.
  That solved it, thank you.
  It's working again.
  All good now.
  That cleared it up.
  She can log in now.
  He says it's fine now.
  The error is gone.
  It's back to normal.
  Yes, that was it.
  That took care of it.
  Sorted.
  Fixed!
  It went through this time.
  They're back online.
  The pages print properly now.
  The customer confirms that it's resolved.
  That seems to have done it.
  No more crashes since.
  It hasn't happened again.
  worked a treat
  yep that fixed things
  Brilliant, it's running.
  He was satisfied with that.
  They accepted the offer and are pleased.
  The guest is delighted, case closed.
  That helped, the noise has stopped.
  Success.
  It came back on.
  She got in on the first try.
  The payment has gone through.
  Everything syncs as it should now.
  That was the problem, it's cured.
  Resolved, thanks.
  The leak has stopped.
  it boots now
  We're up and running.
  Good call, that got it going.
  The build passes now.
  They say it has been stable ever since.
  That made it go away.
  Confirmed working.
  The parcel turned up, so he's content.
  Your fix worked.
  The second suggestion did it.
  It's behaving itself again.
  Bingo.
  She thanked us and says all is well.
  That has put it right.
  It loads fine after that.
  Done, and the warning disappeared.
  That got rid of the smell.
  Worked first time.
  Issue closed, they're happy.
  It's holding so far.
  That sorted him out.
failed: |
  It still doesn't work.
  That didn't help.
  No luck.
  Same problem as before.
  Still broken.
  Nothing changed.
  They tried that already.
  He did that and it made no difference.
  It's still showing the error.
  That made it worse.
  She tried it, but no joy.
  It worked for a minute and then failed again.
  Nope, same thing.
  The noise is still there.
  didnt work
  That hasn't fixed anything.
  We did all that, no change.
  It's happening again after the restart.
  They're still locked out.
  He isn't satisfied with that.
  She refused the offer.
  No, it's no better.
  Tried it twice, nothing.
  The error came straight back.
  It still won't start.
  That had no effect.
  Not fixed, I'm afraid.
  Done that, and it continues to leak.
  Unfortunately the fault remains.
  still nothing
  It didn't go through this time either.
  The customer says that it persists.
  That wasn't it.
  Even after that it keeps freezing.
  No improvement.
  They did, but it's just as slow.
  It's not resolved yet.
  Didn't do a thing.
  I followed the steps and it fails all the same.
  He's still unhappy.
  It's still not sorted.
  still broken
  They did, and it still happens every day.
  He tried, no better.
  It still won't turn on.
feedback: |
  That sounds like a bank wrote it.
  Too formal.
  That's too long.
  way too wordy
  The opening is too stiff.
  It reads like an advert.
  This feels a bit cold.
  The ending seems rushed.
  I love the bit about the garden.
  I like the second paragraph.
  I really liked how you opened it.
  I don't like the title.
  I didn't like that last line.
  Much better, that sounds like me.
  The tone is just right.
  The headline is a bit flat.
  That version is far warmer.
  It's too salesy.
  The joke in the middle works well.
  The intro is lovely.
  That's a bit dry.
  It sounds robotic.
request: |
  Be more specific.
  be more concise
  Make it shorter.
  Make it sound more professional.
  Try again, but funnier.
  Use simpler words for this one.
  Rewrite it without the jargon.
  Do it again in a table.
  Don't include the last paragraph.
  Don't explain, just give the code for this.
  Add more detail to the second point.
  Answer in French, just this once.
  Use bullet points for today.
  For this one write the month out.
  can you make this one really short, its for a text
  Keep going.
  continue
  more examples please
  Write a short quiz on acids.
  Write a poem for my wife.
  Write a cover letter that says I am a hard worker.
  Fix the grammar in this sentence.
  Fill in the blanks with the correct form of the verb.
  Choose the best answer.
  Act as a travel agent.
  I want you to act as an interviewer.
  You are an expert copywriter.
  You will reply only with the terminal output.
  I will give you a list and you will sort it.
  I want a logo for a coffee shop.
  I want the button to be blue.
  I want to add a search box to this page.
  I want to write a story about a dragon.
  I want to know how vaccines work.
  I need a name for my podcast.
  I need help with my homework.
  I need this in three paragraphs.
  I would like a summary of chapter two.
  I'd like five more like the second one.
  I'm looking for a cheap hotel in Rome.
  I'm trying to parse a CSV file in Python.
  I'm writing an essay on climate policy.
  I'm working on a slide deck for tomorrow.
  I am building a to-do app in React.
  I have a question about tax.
  I have a table with three columns.
  I have the following code.
  I was wondering what a quark is.
  My question is about the second step.
  Help me plan my week.
  Tell me a joke.
  Give me ten ideas.
  Recommend a film for tonight.
  Suggest a dinner that I would like.
  Explain recursion.
  prove that the sum is even
  derivative of x squared
  best laptops under 800
  python sort list of dicts
  whats my dog called
  whats my name
  what do i like to eat
  where do i live
  when is my birthday
  who is my manager
  how old am i
  do i have any allergies
  do you remember where i work
  what did i say i prefer
  which one would i like
  am i allergic to anything
  is my sister older than me
  what do you know about me
  tell me what my favourite colour is
  remind me where i parked
  whats the capital of peru
  how do i get limescale out of a kettle
  should i move to paris
  any tips for a first date
  What do you prefer?
  Why do people hate coriander?
  Which is better, tea or coffee?
  Should I always use semicolons?
  Is it bad that I never eat breakfast?
  Before you delete it, is anything using it?
  Forget my address.
  pls forget my name
  Please forget what I said about the job.
  Run the tests.
  Commit and push.
  Look up order 4410.
  Pull the third quarter again.
  Give me a list of 40 unusual words.
  Tell me the first ten primes.
  Keep the first three and add more.
  Keep the same structure but change the setting.
  Please summarise each section in a paragraph.
  Explain it like I'm ten.
  give sources for that
  more options please
  in table format
  in spanish
  now as a poem
  Just reply yes until I tell you I've finished.
  I only need the last part.
  I'd love a list of easy songs.
  Use the second one.
  Use that as the title.
  Put the total in the last row of this table.
  Sort those by date.
  Round that to the nearest pound.
  Leave the intro out of this draft.
  Skip the warm-up for now.
  Show me last week's figures.
  Send that to Priya.
  Add a line about parking.
  Include the phone number in it.
  Remove the second paragraph.
  It should return only the name.
  The button should be on the left.
  The story should have a twist at the end.
  Don't change the ending.
  Don't use that example.
  You already gave me that one.
  You didn't answer my question.
  You missed a step.
  sorry, I phrased that badly
  I can't get it to run.
  I am not able to open the file.
  what about if theres no kitchen
  Remove all the commas.
  Retry, but use real places.
  Try another time and write only the main points.
  Let's change the name to something shorter.
  Let's not worry about the cost.
  Keep the answer in separate blocks.
  Set the width to 2 metres.
  Answer all the questions in order.
  The hotel must appear in your plan.
  The tone of the post should be light.
  I will now paste several abstracts.
  I'm talking about my game, not real life.
  I think both of these are too long.
  I want a moisturiser that would help with dry patches.
  We want to attract more visitors with this page.
  I want to add a column and remove the id.
chatter: |
  hi
  hello there
  hey hows it going
  Good morning!
  thanks
  Thanks, that's great!
  thank you so much, thats really helpful
  ok
  ok bye
  cool cool
  lol
  haha fair
  Big news!
  Wow, I had no idea.
  That's really interesting.
  That makes sense.
  I see.
  I agree.
  I love it!
  I like that.
  I love that idea.
  I appreciate it.
  Sounds good to me.
  Good point.
  You're the best.
  Never mind.
  Hang on a second.
  I'm back.
  That's all for today.
  See you tomorrow.
  Sorry, my mistake.
  I hadn't thought of it that way.
  I'm not sure.
  I don't understand.
  Oh dear.
  yes please
  no thanks
  Same here!
  Congratulations, that's wonderful!
  I'm so glad to hear that.
material: |
  Each chromosome is composed of two identical strands.
  Mitochondria produce most of the cell's energy.
  The treaty was signed in 1648 and ended the war.
  A mother's diet affects the development of the child.
  Children learn language by imitating their parents.
  Consumers increasingly prefer brands that share their values.
  Employees must always wear a badge on the premises.
  The tenant shall not sublet the property without consent.
  Applicants should have three years of experience.
  All rights reserved.
  Always consult a doctor before starting a new diet.
  Never leave a candle burning unattended.
  Preheat the oven to 200 degrees and grease a tin.
  Click Settings, then choose Privacy.
  We propose a novel method for image segmentation.
  In this paper we show that the effect disappears with age.
  Our results suggest a strong link between sleep and memory.
  We are committed to delivering excellence to our customers.
  Our mission is to empower creators everywhere.
  We use cookies to improve your experience.
  You will learn how to build a website from scratch.
  If you love adventure, this is the tour for you.
  She never liked the sound of the sea.
  He always takes the early train.
  "I hate this place," she whispered.
  The old man looked at his daughter and smiled.
  I ___ (go) to school every day.
  She (not like) coffee.
  My brother ____ taller than me.
  a) I have lived here since 2010
  A train travels 120 km in two hours.
  John has five apples and gives two to his sister.
  Which of the following is not a mammal
  public static void main(String[] args) {
  private final String name;
  return user.getName();
  import java.util.List;
  for i in range(10):
  // always close the connection
  # never call this twice
  const total = items.reduce((a, b) => a + b, 0);
  TypeError: cannot read properties of undefined
  at com.example.App.run(App.java:42)
  <div class="header">
  "name": "example",
  https://example.com/articles/2021/how-to
  Chapter 3: The Journey Home
  Key responsibilities:
  Skills: Excel, Word, teamwork
  Posted 3 days ago
  Figure 2 shows the distribution of scores.
  The company reported record profits in the third quarter, analysts said.
  Researchers have long debated the origins of the practice.
  This function should only be called once.
  The default value is false.
  Prices include VAT.
other: |
  Write a short poem about rain.
  Draft a brief note to the landlord.
  Make a simple worksheet on fractions.
  Give me a quick summary of the treaty.
  Create a ten-question test on volcanoes.
  Prepare a one-page handout for Tuesday.
  Write two friendly lines for the card.
  Come up with a catchy slogan.
  Design a lesson on magnets.
  Put together a short reading list.
  Generate five practice problems.
  The kettle won't switch on.
  A guest reports that the shower is cold.
  His invoice shows the wrong address.
  The app closes when she opens a photo.
  My laptop keeps overheating.
  Their delivery never arrived.
  A caller can't sign in.
  The lights flicker in the evening.
  Someone got the wrong size.
  The pump makes a grinding noise.
  We could take the bus, the train or a taxi.
  There are three ways to do it.
  Try turning it off and on.
  I will remember that.
  That sounds like a lovely trip.
  Boil it for ten minutes and drain.
  Rest for a day and drink plenty of water.
  Show me the sales for March.
  Give me three ideas for dinner.
  Write an email to my landlord about the heating.
  Draft a reply to this.
  Make it shorter.
  Make this one a bit more formal.
  Put that in a table.
  Turn it into bullet points.
  Use the second option.
  Use the blue one.
  Use my work card for that.
  Keep going.
  Keep it, I'll look later.
  Add milk to the shopping list.
  Add a line about parking.
  Send it to Maria.
  Send the invoice to the Berlin office.
  Book the 9:15 train.
  Book a table for four on Friday.
  Round that to the nearest hundred.
  Sort these by price.
  List flights to Madrid next Tuesday.
  Show orders from last week.
  Find hotels near the station.
  Get me quotes for a new boiler.
  Check whether the build passed.
  Check flights for the 14th.
  Translate this into German.
  Convert that to dollars.
  Explain how vaccines work.
  Explain it like I'm five.
  Summarise the attached report.
  Tell me a joke.
  Remind me to call the dentist.
  Remind me what we decided.
  Remember to buy stamps tomorrow.
  Don't forget the meeting at three.
  Call the supplier and ask about the delay.
  Skip that one.
  Drop the last slide.
  Leave it for now.
  Start with the introduction.
  Go ahead.
  Run it again.
  Try again with the other address.
  Try searching for the title.
  Cancel my order.
  Move the call to Thursday.
  Compare the two plans.
  Fix the typo in line four.
  Rename the function.
  Refactor this to use a loop.
  Now do the same for April.
  Now break it down by region.
  Plan a weekend in Prague.
  Pull up the Henderson file.
  Look up order 55120.
  Log 40 minutes of cycling.
  Mark it as paid.
  Can you check the weather in Oslo?
  Can you make it rhyme?
  Could you rewrite the ending?
  Can you give me a few more options?
  Could you show me an example?
  can u find me a plumber
  can you stop the timer
  Stop the server.
  Stop, that's the wrong file.
  Don't send it yet.
  Don't worry about it.
  Don't bother, I found it.
  Don't mention the price in that email.
  No, the other one.
  No thanks.
  No problem.
  No rush.
  No more questions from me.
  Never mind.
  I've never been to Japan.
  I never got the confirmation email.
  The parcel never arrived.
  I've always wanted to learn the piano.
  It always rains when I go camping.
  He always says that.
  She never replies on time.
  Helpful as always.
  You never know.
  Better late than never.
  I always forget how big that city is.
  I'd like a refund.
  I'd like to book a room.
  I'd like something with chicken for dinner.
  I'd rather go on Saturday.
  I'd rather not think about it.
  I prefer the second draft.
  I like that.
  I like that idea.
  I love it.
  Love that, thanks.
  I like where this is going.
  I don't like the look of that number.
  I don't like that one.
  I hate Mondays.
  I hate to ask, but is it done?
  I want to redo the kitchen.
  I want a cake for twelve people.
  I need a birthday present for my dad.
  I need the figures by noon.
  I need help with my tax return.
  I need to finish this before lunch.
  We need to hire two more people.
  We should celebrate.
  That should do it.
  That should be enough.
  It must be a mistake.
  It has to be ready by Friday.
  The report should go out on Monday.
  I have to leave in ten minutes.
  I don't know.
  I don't understand the second step.
  I don't want to upset her.
  I don't think that's right.
  I can't log in.
  I can't find my receipt.
  I can't make it on Tuesday.
  I can't believe it's already June.
  I'm not sure about that.
  I'm tired.
  I'm running late.
  I'm at the airport.
  I'm working on a presentation.
  I'm planning a trip to Peru.
  I'm thinking of selling the car.
  I'm trying to fix a flaky test.
  I'm getting a null pointer error.
  I'm meeting the auditors later.
  I'm cooking for six on Sunday.
  I've got an exam coming up.
  I have a headache.
  I have some leftover rice.
  We're launching in the autumn.
  We're behind schedule.
  We're out of printer paper.
  I'll do it myself.
  I'll be away next week.
  Let's move on.
  Let's start with the budget.
  Let me think about it.
  Maybe next time.
  See you next time.
  Thanks, that's all.
  Thanks a lot.
  Good morning.
  Hello again.
  Sounds good.
  That's perfect.
  That makes sense.
  That's too expensive.
  That's not what I meant.
  That looks wrong.
  Fair enough.
  lol ok
  nice one
  hmm weird
  yeah do that
  cool cool
  Interesting, I had no idea.
  You're right.
  You misunderstood me.
  Sorry, my mistake.
  We sold 1,240 units last month.
  Revenue was $86,000 in May.
  The invoice came to 312.50.
  My order number is 99817.
  The booking reference is XK42PL.
  The tracking number is 1Z884420.
  I weighed 81.4 kg this morning.
  I ran 12 km yesterday.
  My blood pressure was 128 over 84.
  The balance is 4,905 at the moment.
  There are 37 people on the waiting list.
  We have 15 left in stock.
  Attendance dropped to 71%.
  The quote is $2,300.
  Our target for the year is 500 new members.
  The budget for the party is 600 euros.
  The deadline is the 12th.
  The meeting is at four in room 2B.
  The flight leaves at 6:40.
  The code for the door is 4471.
  Remember the total was 918 dollars.
  Note that I paid 45 for the taxi.
  For the record, we closed 212 tickets.
  The server went down last night.
  The deploy failed again.
  The test fails on line 80.
  The app keeps crashing when I open it.
  The page won't load.
  The printer is broken.
  It says access denied.
  It returned nothing.
  The query is still running.
  The API was slow this morning.
  The customer wants to return a damaged lamp.
  My sister is visiting next month.
  My boss liked the proposal.
  My laptop died.
  My train was cancelled.
  The kids loved it.
  The client moved the deadline.
  The shop was closed, so we went home.
  I was ill, so I missed the class.
  We had a great time in Rome.
  I went hiking at the weekend and it was beautiful.
  I just finished a really good book.
  I tried that and it didn't help.
  It's been a long week.
  It's raining here.
  It's for a wedding.
  It's about a boy who finds a dragon.
  The audience is mostly engineers.
  The post is about our new opening hours.
  Here is the draft.
  Here's the error message.
  This is the file I mentioned.
  The second paragraph feels weak.
  The ending is too abrupt.
  The numbers look better than I expected.
  Prices have gone up a lot.
  Summer is usually quiet for us.
  People tend to leave early.
  They prefer the old design.
  He doesn't like surprises.
  She said she'd rather wait.
  Family means everything to me.
  Painting helps me relax.
  That's so inspiring, keep it up!
  Never give up on your dreams.
  Keep me posted.
  Take care of yourself.
  Always good to hear from you.
  Life is too short to worry.
  I'm so proud of you.
  It's important to make time for friends.
  I really appreciate your help.
  I can't wait to see it.
  Music always cheers me up.
  I love spending time outdoors with my family.
  Congratulations on the new job.
  In the future I'd love to open a cafe.
  The future of the project is unclear.
  Two weeks from now we go live.
  Every time I visit, it has changed.
  Whenever you're ready.
  When you're done, tell me.
  If it's sold out, take the later one.
  If that fails, we'll call them.
  Actually, make it Wednesday.
  Actually, add one more guest.
  Change the title instead.
  Take the bus instead of a taxi.
  Switch to the other account.
  Blue, not green.
  The big one, please.
  Two adults and a child.
  Around six o'clock.
  Something light.
  Same as before.
  One more thing.
  Quick question.
  Next topic.
  whats the cheapest way to get there
  how long does it take
  any ideas
  show me more
  give me the link
  need a caption for this photo
  write tests for the parser
  ok next one is the smith account
  The managing director approves the plan before it is published.
  Our auditor goes through every line.
  The committee meets in the town hall.
  That was the month we opened the second shop.
  The partner scheme began in the spring and brings in a lot of leads.
  The owners have set a goal of 90 new clients.
  Most of our income comes from two contracts.
  The storm shut the depot for a week.
  The new hire starts after Easter.
  Marketing wants a bigger share of the budget.
  The council rejected the application.
  Our competitor just cut its prices.
  The warehouse is nearly full.
  The trial covers three hospitals.
  The course has eight modules.
  The survey went to all our members.
  The grant pays for two posts.
  The contract runs out in the summer.
  The venue holds two hundred people.
  The old site gets hardly any visitors.
  So the costs are rising faster than sales.
  That explains the gap in the chart.
  The second table has the details.
  The figures come from the annual report.
  The results are in the attached file.
  The service handles payments and invoices.
  The function takes a list and returns a dictionary.
  The script reads the logs and sends a summary.
  The database has about a million rows.
  We use Postgres and Redis.
  The bug only shows up on my machine.
  The pipeline finished without errors.
  The patient came in with a cough.
  The tenant says the window leaks.
  The shipment is stuck at customs.
  The hotel is next to the beach.
  The recipe calls for two eggs.
  The exam covers the first six chapters.
  The soil here is mostly clay.
  She's in charge of the rota and knows everyone.
  He runs the numbers for us.
  I'll ask someone in accounts.
  I can't do that without the file.
  I can't decide between them.
  I don't want to miss the deadline.
  I don't want to look unprepared.
  I don't want it to sound like a complaint.
  I don't have the number with me.
  I don't remember the name.
  I want to see how the two compare.
  That's the point I want to get across.
  I like that wording better.
  I like the sound of the coastal route.
  I need to show that the plan is working.
  We need a decision by the end of the day.
  Can you break the costs down by team to show that?
  Can you chart visitors by day?
  Can you group these by topic?
  Split the total between the four of us.
  Show revenue by product for last year.
  Give me totals per store for June.
  List customers who haven't paid.
  Find recipes with aubergine.
  Suggest exercises for tomorrow.
  Write release notes for version two.
  Draft questions for the interview.
  Explain closures to me.
  Check prices for the Lisbon trip.
  Send reminders to the late payers.
  Order labels and tape.
  Put together a packing list.
  Start on the methods section.
  Make a chart of it.
  Add comments to this function.
  Keep working on the outline.
  Use the data from the spreadsheet I sent.
  Include the photo of the team.
  Mention that we're closed on the bank holiday.
  Tell them we'll be late.
  Ask her about the keys.
  Be honest, is it any good?
  Add those to my calendar.
  Add these to the list.
  Add them all.
  Save those for later.
  Send the rota to Ben instead of Kate, she's away.
  Send tomorrow's agenda to the team.
  Put the logo on the left for this poster.
  Swap the second and third paragraphs.
  Move the summary to the end.
  Make that paragraph warmer, it's for a card.
  Make the title punchier.
  Shorten the intro.
  Cut the bit about the weather.
  Remove the last sentence.
  Reword the opening so it sounds less stiff.
  Give it a happier ending.
  Write it as a limerick, for fun.
  Do it in French, she doesn't read English.
  Use a formal tone for the letter to the judge.
  Keep it brief, I'm about to board.
  Keep that one under a minute.
  No onions in that one, my guest can't eat them.
  Leave out the price on the flyer.
  Give me the detailed version, I have to present it.
  Show it as a pie chart.
  Show me the same thing by week.
  Plot both on one chart.
  Export that as a spreadsheet.
  Sort it by date.
  Filter out the cancelled ones.
  Highlight the biggest change.
  Print labels for that order.
  Upload the file.
  Schedule it for nine.
  Reply and say yes.
  Try it with the customer number.
  Try the other spelling.
  Use the code from the email.
  Look under her married name.
  Quiz me on chapter four.
  Give me ten questions for the guest.
  Give me five more.
  Suggest some names for the puppy.
  Recommend a film for tonight.
  Walk me through the setup.
  Help me word a complaint.
  Would you mind checking my maths?
  Would you mind resending it?
  Any chance of a later slot?
  Could you try a different angle?
  Can we go over the costs again?
  Can we do fractions instead?
  Let's try another one.
  Let's look at the returns next.
  Let's skip the warm-up, I'm short of time.
  Let me know when it's done.
  Let me check with my partner.
  It opened last year and has done well.
  It ends on the last day of the month.
  It brings in more than the shop does.
  It depends on the weather.
  It takes about an hour to get there.
  It looks like rain.
  It keeps beeping.
  They pay late every so often.
  They want an answer by Monday.
  They did, and nothing changed.
  They're coming at six.
  He's been limping since the weekend.
  She has a new job.
  The loyalty scheme matters too.
  The trade fair is a big part of it.
  The weather didn't help either.
  The middle section drags.
  The colours look washed out.
  The figures don't add up.
  The total seems high.
  The engineer can't come until next week.
  The landlord hasn't replied.
  The sponsor wants to see it first.
  The order hasn't shipped yet.
  The car needs new tyres.
  The kitchen needs painting.
  The proposal needs a stronger ending.
  The essay has to be handed in on Thursday.
  The interview is with the head of sales.
  The new version came out this week.
  The night shift forgot to lock up.
  Nobody turned up.
  Sales are always slow in January.
  Traffic is terrible at this hour.
  Kids grow up so fast.
  My teacher always sets too much homework.
  My neighbour never stops talking.
  My mum hates flying.
  My colleague prefers the old logo.
  My back hurts a bit.
  My passport expires soon.
  I don't want to upset the neighbours.
  I don't want to keep them waiting.
  I don't want to make a fuss.
  I don't want to get it wrong.
  I don't need it until Friday.
  I don't mind either way.
  I don't get it.
  I don't see the attachment.
  I never knew that.
  I never thought of it that way.
  I've never tried sushi.
  I always wondered about that.
  I can't come to the party.
  I can't believe how cheap that is.
  I want to practise for my interview.
  I want to lose a few kilos before the summer.
  I want to surprise her.
  I need two more references.
  I'd like to see the menu.
  I'd love to go there one day.
  I'd prefer the earlier of those two.
  I like how that sounds.
  I love the part about the dog.
  I hate being late like this.
  I think the first half is stronger.
  I think we're done.
  I hope it arrives in time.
  I wish I'd known sooner.
  I should have asked earlier.
  I must have typed it wrong.
  I have to pick up the kids at three.
  I usually would, but I'm ill.
  We need to talk about the budget.
  We always have fun when they visit.
  We've got a full house.
  We had four enquiries and no bookings.
  We're recording on Thursday.
  We owe the supplier 2,150.
  That's more than I expected.
  That's a lot of money.
  That's enough for now.
  That sounds like a robot wrote it.
  That reminds me, I need stamps.
  That was quick.
  This is for my thesis.
  This is getting complicated.
  You're a lifesaver.
  You missed one.
  You said Tuesday earlier.
  If so, book it.
  If she asks, say I'm out.
  When it arrives, I'll let you know.
  So that's settled.
  Not bad at all.
  Not yet.
  No idea.
  No, the week after.
  Yes, both.
  Too pricey.
  Over to you.
  gonna grab lunch brb
  ugh mondays
  ok do it
  add eggs too
  thx thats all
  my code wont compile
  cant find my keys lol
  The cache was the problem all along.
  I'd better get going.
  My uncle, who lives abroad, is paying for it.
  Fuel has gone up again, can you rework the quote?
  Can you redo the sums?
  I don't want to alarm anyone.
  I don't want to worry the team.
  I don't want to bore them.
  I don't want to offend anybody.
  I don't want to overpromise.
  I don't want to seem rude.
  I don't want to panic the parents.
  I don't want to embarrass him.
  i dont understand this bit
  im confused
  im lost
  i still dont see why
  i got a different answer
  i got 12 but its meant to be 15
  i think the answer is c
  i thought it was the other way round
  i forgot the formula
  i keep getting this wrong
  im on question 7
  im halfway through
  im writing an essay on macbeth
  im doing a worksheet on fractions
  im revising photosynthesis rn
  i need a conclusion
  i need 300 more words
  i have to compare two poems
  my teacher said its too vague
  my notes say something different
  my graph looks weird
  my intro is too long
  my calculator says error
  my working is below
  our group picked climate change
  we did this in class today
  we havent covered that yet
  explain it again but slower
  do the next one
  another example
  in simpler words
  like im ten
  shorter
  now in french
  more detail on point 2
  dont use that example
  use the second formula
  im getting a 500
  im seeing a timeout
  im getting undefined is not a function
  im on the feature branch
  im in the wrong directory
  im running it now
  im testing it locally
  im debugging the importer
  im not sure thats the cause
  i pushed it
  i committed the change
  i restarted the server
  i cleared the cache
  i added a print statement
  i changed the port
  i already tried that
  i cant reproduce it
  i ran it twice
  i think its a caching thing
  i suspect the regex
  i want to split this file
  i want a flag for that
  i need it to return a list
  id like to add pagination
  my bad
  my test fails on ci
  my script hangs
  my query is slow
  my build broke
  my branch is behind
  my hunch is the lock
  my change didnt show up
  my code wont run
  my loop never ends
  our pipeline is failing
  our users are seeing errors
  we need to ship this today
  we can clean that up after
  we should add a test for it
  we get duplicates sometimes
  got an error
  got it working
  got a 404
  getting a segfault
  been stuck on this for an hour
  been trying all morning
  tried that
  still failing
  works on my machine
  need a regex for emails
  need dinner ideas
  need a name for my project
  looking for a cheap hotel
  thinking about pasta tonight
  doing the dishes brb
  doing it now
  working on it
  running the tests
  from the top
  on line 40
  in the config file
  with a for loop
  no output
  no not that one
  dont worry about the tests for this
  dont rename it
  leave that file alone for now
  keep the old one there
  put it in utils
  move that to the top
  use a dict here
  use the staging url for this
  add a docstring to that
  drop the last column
  skip that step
  error is on line 3
  answer is 42
  output is empty
  title is too long
  topic is renewable energy
  file is called main.py
  limit is in the header
  Here's my draft.
  Here is my code.
  This is my first attempt.
  I am talking about the second one.
  I mean in the context of the story.
  I was referring to the earlier version.
  I've changed my mind about the title.
  I need to find somewhere to eat.
  I am writing a blog post about gardening.
  I am creating a presentation for a client.
  I am looking for ideas for a logo.
  I'm making a quiz for a party.
  I want the tone to be more upbeat.
  I want it to end with a twist.
  I would like the table to have three columns.
  I will give you some text and you will shorten it.
  I have a list of products below.
  I have a spreadsheet with two tabs.
  We want to attract more visitors to the site.
  We aim to delight customers at every step.
  We believe everyone deserves great design.
  Our mission is to empower small businesses.
  My character is an elf ranger.
  My story is set in a desert city.
  The main character is called Elena and she is a thief.
  He draws his sword and steps forward.
  She was born in 1867 in Warsaw.
  He is known for his work on relativity.
  She is the protagonist of the novel.
  His name appears in the second paragraph.
  They are found in tropical waters.
  Avoid the word "very" in that sentence.
  Organise those into three groups.
  Begin with the second point.
  Describe your ideal day.
  Oh bother, I've lost my place.
  I must dash.
  I hope this isn't a daft question.
  I was only wondering.
  I never can remember which is which.
  It's gone clean out of my head.
  I've a letter to write and no idea how to begin.
  I should be grateful for a short draft.
  I have been asked to say a few words.
  I am not understand this word.
  I need write email for tomorrow.
  a few more ideas pls
  other suggestions
  different colours please
  some longer ones
  json date parsing
  excel conditional formatting
  python string methods
  css grid examples
  best budget headphones
  marketing plan template
  as a pirate, give me three more
  in the style of a news report, five more
  same again but with real names
  retry but make them rhyme
  again, but use cities not countries
  merge those into one sentence not a list
  if there is no parking
  if it rains
  and if they say no
  when the file is missing
  I mean in the regression.
  i meant for the second chart
  No, I mean the one before.
  I only need the last paragraph.
  i just need the formula
  I was asking because I couldn't find it.
  I asked since it wasn't clear.
  I realise that it's a hard one.
  I know it's a lot to ask.
  It gives me this error.
  it shows me a blank page
  The label says "Account Number".
  The data I have is monthly.
  The file I have is a scan.
  I had a call with them last spring.
  Describe the water cycle to me.
  Explain inflation to me.
  Give me the name of the setting that turns it off.
  give me a list of 20 nautical words
  add sources
  cite that
  my guess is the cache
  my theory is that it runs twice
  my question is about part b
  my point is that it's slow
  my plan is to try it tonight
  we use it in two places
  we use that function below
  we moved the file
  Keep it light this week, I'm recovering from flu.
  Go gently today, I didn't sleep.
  Be brief this morning, I'm between meetings.
  The client wants it plain, so leave the logo off this batch.
  The groom hates olives, so take them out of this menu.
  The shop's shut, so I'm in a mood.
# What a name or a short value may be, separated by commas.
sorts:
  person: >-
    maya, sam, theo, ava, jordan, alex, kofi, bea, ingrid, rafael, hannah, jess, tom, priya, noor, dana, luis, sara,
    ana, idris, omar, chen, mei, yuki, hiro, arjun, rohan, aisha, fatima, mohammed, ali, zara, olu, ngozi, kwame, amara,
    sven, lars, freya, niamh, siobhan, aoife, rhys, ewan, pablo, lucia, mateo, giulia, marco, pierre, chloe, anya, ivan,
    olga, piotr, kasia, john, mary, david, emma, liam, josh, ben, dan, kate, lily, grace, jack, harry, ellie, max, leo,
    kim, lee, jo, liz, bob, robert, elizabeth, tobias, henrik, wei, minh, thiago, deniz, tariq, biscuit, rex, milo,
    dr okoro, mr voss, ms amin, sarah jones, james okafor, li na, ana silva
  town: >-
    leeds, york, bristol, hull, cork, galway, glasgow, cardiff, bath, derby, reading, brighton, swansea, dundee, stoke,
    london, paris, lyon, nice, rome, turin, porto, lisbon, madrid, seville, berlin, leipzig, vienna, graz, zurich, ghent,
    utrecht, oslo, bergen, malmo, odense, tampere, riga, krakow, brno, athens, izmir, cairo, lagos, accra, nairobi,
    durban, mumbai, pune, lahore, dhaka, hanoi, osaka, busan, chengdu, perth, hobart, auckland, denver, austin, boston,
    seattle, tulsa, boise, toronto, halifax, lima, bogota, recife, new york, san diego, cape town, milton keynes,
    st albans, north london, brooklyn, hackney, kettering, ludlow, skipton, wexford, tromso, kaunas
  country: >-
    england, scotland, wales, ireland, france, spain, portugal, italy, germany, norway, sweden, denmark, poland, greece,
    turkey, egypt, kenya, nigeria, ghana, india, pakistan, china, japan, korea, vietnam, australia, new zealand, canada,
    mexico, brazil, chile, peru, the uk, the us, the netherlands, south africa, texas, ohio, california, florida,
    ontario, bavaria, yorkshire, cornwall, kent, queensland, europe, asia
  thing: >-
    tired, hungry, bored, back, here, home, sorry, fine, good, ok, ready, done, late, busy, sick, lost, stuck, confused,
    happy, sad, new, sure, curious, broke, single, married, divorced, pregnant, retired, vegan, vegetarian, diabetic,
    dyslexic, autistic, deaf, left-handed, tall, shy, gay, canadian, british, irish, french, german, indian, nigerian,
    polish, dutch, welsh, american, muslim, jewish, catholic, hindu, crazy, old, young, unemployed, skint, ill, great,
    lovely, annoying, strict, away, visiting, coming, wrong, right, hope, fear, debt, peace, halls, dorms, town, student
    housing, a flat, a small flat, a house, the suburbs, the countryside, a van, a standing desk, android, iphone, linux,
    postgres, python, slack, jira, linear, notion, excel, aws, azure, react, figma, gmail, spotify, marketing, sales,
    finance, management, nights, decaf, oat milk, head of sales, teacher, nurse, really, also, just, still, often, now
