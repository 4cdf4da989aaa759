# Sentences from which the built-in learner's classifier is fitted, one to a line. They are model-written and
# model-labelled. After a change, run: python benchmarks/learning_fit.py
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
  I always sit by the aisle.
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
  No exclamation marks, ever.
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
  british spelling pls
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
  Address them by surname.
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
fact: |
  My name is Priya.
  I'm Tom, I manage the night shift.
  I'm a nurse.
  I work at a small accounting firm.
  I work as a backend developer.
  I live in Lisbon.
  I'm based in Toronto.
  We're based in Leeds.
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
  I'm training for a marathon.
  im a freelance designer
  i work in hr
  I'm responsible for purchasing.
  I moved to Denver.
  I'm the treasurer of our club.
  This is Omar from the finance team.
  My job is mostly grant writing.
  Our biggest client is a hospital group.
other: |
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
  Keep the first paragraph and cut the rest.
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
  List the open tickets.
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
  Go with the cheaper one.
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
  I prefer the first one.
  I like that.
  I like that idea.
  I like the second title.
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
  I'm back.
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
  I'll take the morning one.
  I'll be away next week.
  Let's move on.
  Let's start with the budget.
  Let's go with option B.
  Let me think about it.
  Maybe next time.
  See you next time.
  Thanks, that's all.
  Thanks a lot.
  Good morning.
  Hello again.
  Sounds good.
  Works for me.
  That works.
  That's perfect.
  That fixed it.
  That makes sense.
  That's much better.
  That's too expensive.
  That's not what I meant.
  That's a relief.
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
  A customer says her card was charged twice.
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
  I started a pottery class and I'm enjoying it.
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
  They're our oldest supplier.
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
  Growth has slowed since the winter.
  So the costs are rising faster than sales.
  The dip is probably because of the holidays.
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
  I want people to come away excited.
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
