"""Chat phrases as models word them, and what people write that looks the same.

Most of these sentences are training examples too, so they guard against a worse table and measure
nothing. test_wording.py has sentences that training never saw.
"""

import json

import pytest

from llm_residue import check_text

BODY = "# Spool\n\nSpool queues print jobs for a small office, and retries the ones that fail.\n\n"
MORE = "\n\nEach job keeps its place in the queue until the printer confirms that it is done.\n"

# Residue wherever it stands.
STRONG = """
Certainly! Here's how the queue drains.
Sure thing — here are the three settings.
Absolutely. Below is the full list of flags.
Got it ✅ Here is the shorter wording.
**Sure**, here is the table.
No problem! I've moved the flags into a table.
Of course, I can explain the retry loop.
I'd be happy to help with that.
That's an excellent question! The queue is a ring buffer.
Great question. Jobs are kept on disk.
Got it — you want the jobs sorted by age.
You are absolutely correct, the default is five.
You’re right to push back on that.
Good catch! The flag was renamed.
Thanks for pointing that out.
My apologies for the oversight.
The port in my earlier response was wrong.
Below is a polished and comprehensive README.md for the spooler.
Here's your README, ready to commit.
Here is an improved version of your introduction.
Here's the rewritten documentation:
Here's the outline you asked for:
Here is a setup guide tailored to your project.
Here is the translation of the provided text into German:
Here's the same table in Markdown format:
Just copy and paste the above into your `README.md`.
Save this as README.md in the root folder.
Note: I have kept the code blocks unchanged.
Looking at the code you've shared, the lock is never released.
The screenshot you attached shows a timeout.
The function you provided sorts the jobs twice.
Based on the details you gave, I would use one queue.
Based on your requirements, here is a design.
Based on the provided code, the queue has one reader.
As requested, I removed the badges.
The flags are now in a table, as you asked.
The menu was moved left as you requested
You asked me to compare the two drivers.
I have restructured the README around tasks.
I've shortened the introduction based on your feedback.
I’ve put together a setup script for your project.
Let me analyze your codebase first.
I will draft a short guide for your team.
Hmm, the user is asking about retries.
The user wants me to write a changelog.
Would you also like me to cover Windows?
Would it help if I added a diagram?
Shall I draft the migration as well?
Let me know if you need any further tweaks.
Just let me know which format you prefer.
Let me know if there's anything else to change.
Let me know if you have any further questions.
If you need a longer version, just let me know!
If you'd like, I could split this into two pages.
If helpful, I can list the exit codes.
If you want a printable copy, I can generate one.
I can add a diagram if you like.
Happy to expand any section if that helps.
Once you share the config, I'll tailor the steps.
Tell me which printer you use and I'll adjust the example.
I can add tests too. Just say the word.
Feel free to ask if you have more questions.
Hope that helps 🙂
I hope this explanation is helpful.
Feel free to tweak and extend this README as the project grows.
You can adjust the sections to match your project.
This README provides a solid starting point for your project.
As a large language model, I have no printer.
I'm just an AI and cannot test this.
As Claude, I cannot verify the figures.
The driver was current as of my last training update.
My knowledge only extends to April 2024.
You are trained on data up to October 2023.
I apologize, but I am unable to fulfill this request.
I can't access external links, so the summary is a guess.
I don't have access to your codebase, so the names are made up.
Could you please provide the content you want me to summarize?
It seems that you haven't provided any text to translate.
没问题！下面是完整的配置说明。
以下是根据你的要求整理的说明。
需要我帮你生成一份示例配置吗？
作为一个AI语言模型，我无法访问网络。
かしこまりました。以下が修正版です。
ご希望であれば、英語版もお作りします。
네, 알겠습니다. 아래는 수정한 문서입니다.
필요하시면 예제도 작성해 드리겠습니다.
¡Perfecto! A continuación te muestro los pasos.
¿Deseas que agregue una tabla?
Aquí tienes el README actualizado.
Claro! Aqui vai o resumo.
Se você quiser, eu posso montar um exemplo.
D’accord, voici les étapes.
Voulez-vous que je rédige la suite ?
Si vous le souhaitez, je peux ajouter un exemple.
Sehr gerne! Hier sind die Schritte.
Soll ich dir ein Beispiel schreiben?
Als KI-Sprachmodell habe ich keinen Drucker.
Хорошо, вот список команд.
Хотите, чтобы я добавил примеры?
Based on the code you've provided, ids are strings.
Since you didn't specify a license, I used MIT.
As discussed earlier in this conversation, we use Redis.
I removed the duplicate section as you asked.
I kept your original wording wherever possible.
I can't see your repository, so I assumed a standard layout.
If you send me the error log, I'll narrow it down.
The user is asking about limits, so I need to explain the headers.
Feel free to modify this document to suit your workflow.
""".strip().splitlines()

# Residue as the first block of a page.
OPENING = """
Here's a README for your weather app:
Here is the README.md file for the project you described:
Below is a README file that you can use for this repository.
Here's a sample README for your GitHub repository:
Here's an improved and more detailed version of the README:
Here is the content converted to Markdown:
Here's the English translation of the document:
Here's a cleaned-up and better organized version:
Here's a more concise version of your notes:
Below is the revised text with grammar corrections.
Here is a rewritten version in a friendlier tone:
Absolutely! Below is a step-by-step guide.
Sure! Let's go through it step by step.
Certainly. The following is a README for the tool.
Of course, I'd be glad to help.
Great! Let's create a README for your project.
Alright, let's dive into the details of your setup.
Understood. I will rewrite the section without jargon.
Sure thing! 😊
Yes! Here's a template you can use.
Thanks for sharing the code! Here is what it does.
Thank you for the details. Based on what you described, I suggest a queue.
I'll analyze the repository and create documentation for it.
I'll help you create a README for this project.
I've analyzed the codebase and here is what I found.
Let me create a comprehensive README for this project.
Perfect! Now I have everything I need.
Based on my analysis of the codebase, here is the architecture.
Based on the files you uploaded, this is a Flask app.
Based on the information provided, here is a README:
From your description, it sounds like a race condition.
The provided code appears to sort jobs.
It looks like you're trying to build a parser.
Okay, so I need to write a README. The user has given me a file list.
First, the user wants a table of flags. I should keep it short.
The user is asking me to document the API.
You're right, I missed the flag.
Ah, I see the issue now! You're right.
Apologies for the confusion! The flag is --fast.
Sorry for the confusion earlier. The flag is --fast.
I apologize for the mistake in the previous version.
That's a great idea! Here's how to do it.
What a great project! Here's a README for it.
当然！这是一个完整的 README 示例：
好的，我来帮你整理一下。
下面是一份适合放在 GitHub 的 README：
以下是翻译结果：
はい、以下にREADMEの例を示します。
以下は、ご提示のコードに基づくREADMEです。
以下はREADMEの改善版です。
물론이죠! README 초안을 작성해 드릴게요.
다음은 프로젝트에 맞는 README 예시입니다.
¡Claro que sí! Te dejo un ejemplo de README.
Aquí tienes una versión mejorada del texto:
Claro, a continuación se presenta el documento.
Com certeza! Abaixo está o README.
Segue o README atualizado:
Bien sûr, voici la traduction :
Voici un exemple de README pour votre projet :
Gerne! Im Folgenden findest du die Anleitung.
Hier ist die Übersetzung des Textes:
Вот пример README для вашего проекта:
Конечно, вот перевод:
Got it. You want a page that explains the retry logic.
I see the issue now. The path was relative.
Now let me write the final summary.
Here's the same content converted to reStructuredText:
""".strip().splitlines()

# Residue as the last block of a page.
CLOSING = """
Let me know if you'd like any changes.
Let me know if this works for you or if you need adjustments.
Let me know if anything is unclear or if you want more detail.
Let me know your preferred stack and I can tailor this.
Let me know what you think, and I can revise it.
Let me know if I can help with anything else.
Please let me know if further details are needed.
Want a PDF version too?
Do you want a diagram for this as well?
Would you like this as a downloadable file?
Would you like to go through the tests next?
Would you like any further modifications?
Should I also add a troubleshooting section?
Should I generate the migration now?
What would you like me to do next?
Ready for me to start on phase 2?
I can also create a Dockerfile for this project.
I can expand on any of these points if needed.
I can help you set up CI next.
If you'd like, I can also:
If you want I can make it shorter.
If needed, I can provide the SQL.
If you need more examples, I'm happy to provide them.
If you have a specific framework in mind, I can tailor the example.
If this looks good, I can go ahead and implement it.
If you tell me your OS, I'll give exact commands.
If you can share the error message, I can help debug it.
Send me the schema and I'll write the queries.
Just say "continue" and I'll write part two.
Just say the word!
If you have any more questions, feel free to ask!
Feel free to ask any other questions.
Hope this helps, and good luck with your project!
Hope it helps!
I hope that clears things up.
Feel free to customize it further to suit your project.
Feel free to modify the content to better fit your project specifics.
Feel free to edit this README as you see fit.
Feel free to add or remove sections as needed.
You can customize this template based on your project's requirements.
Replace the placeholders with your actual project details.
Make sure to update the placeholder links with your actual repository URL.
This should give you a solid README for your repo.
You can now copy this into your README.md file.
Simply paste this content into a file named README.md.
As an AI, I don't have personal opinions.
As a language model, I'm not able to run code.
Being an AI, I cannot test this.
I'm an AI language model and don't have access to your files.
Please note that my knowledge is based on data up to 2021.
As of my last update, the library did not support this.
As of my knowledge cutoff in 2023, it was in beta.
I don't have the ability to run code or access files.
I am unable to access the link you provided.
I'm sorry, I cannot help with that.
Unfortunately, I can't assist with this request.
Sorry, but I can't translate this content.
I'm sorry, but there is no text provided. Please provide the text.
Sure, please provide the Markdown content you need translated.
Please paste the content you'd like translated into French.
It seems like your message got cut off.
如果需要，我可以进一步提供代码示例。
如需进一步调整，请告诉我。
要不要我再写一个英文版？
你想让我继续写下一章吗？
希望这对你有帮助！
さらに詳しく説明しましょうか？
원하면 다이어그램도 그려줄게.
Si lo deseas, puedo ayudarte a crear los tests.
¿Quieres que lo convierta a PDF?
¿Necesitas que añada algo más?
Se precisar de mais alguma coisa, é só avisar!
Posso gerar também o diagrama, se quiser.
Je peux aussi ajouter une section sur les tests.
N'hésite pas à me dire si tu veux une version courte.
Soll ich noch ein Beispiel hinzufügen?
Wenn du willst, erstelle ich dir ein Diagramm.
Могу также добавить примеры тестов.
Если хотите, я могу перевести это на английский.
Would you like a Dockerfile as well?
Is there a specific section you'd like me to expand?
Happy to go deeper on any of these.
Just say the word if you want any of these.
他にも必要な情報があれば教えてください。
추가로 필요한 내용이 있으면 말씀해 주세요!
如需调整，请随时告诉我！
""".strip().splitlines()

# People's own words, wherever they stand.
HUMAN = """
If you want, I can send my patched driver.
Just tell me and I'll do my best to resend it.
Let me know if you want moderator rights.
Make sure, here and in the tests, that the port is free.
Sure, it is slower, but it never loses a job.
Sure, I could poll the printer, but that wastes power.
Of course, here is where it gets difficult.
Okay, here's the thing: printers lie.
This is certainly not the only way.
A great question to ask is how long jobs wait.
Here is a summary of the options.
Here is an example README for a plugin.
Below is the complete documentation of the protocol.
Here's a checklist to run before each release.
Here is the translation table that the driver uses.
Here is the formatted text field with a border.
The generator copies this into the README.
If the code you provided is wrong, the door stays locked.
The code you provided has expired.
Based on the information you provided, the wizard picks a driver.
Based on your feedback, we made the queue faster.
The report has as many columns as you asked for.
The call returns as many jobs as you requested.
Feel free to reach out with any feedback.
You can see the chat history in the side panel.
I've used this in production for two years.
I have updated the drivers on three machines.
I'll explain the queue first.
The user wants a receipt, so print one.
Would you like to sponsor the project?
Let us know if you need a new driver.
Let me know if you find a bug.
Let me know if you want to contribute a driver.
Let me know on Discord if you need help.
If you need a driver, open an issue and let me know.
If you want to help, I can review your patch.
If you want, I can't stop you.
If you like the project, give it a star.
If you send me a patch, I will add it.
Say the word "print" to start a job.
Feel free to reach out to the maintainers.
Feel free to reach out: spool@example.org.
I hope this helps anyone with the same printer.
Feel free to adjust the timeout to fit your project's needs.
This README provides an overview of the commands.
This README explains how to add Spool to your project.
As an AI researcher, I print a lot.
As an AI assistant, I want a stable API, so that my calls succeed.
When I use it as an AI assistant, I turn the log off.
To my knowledge, no printer does this.
Sorry, I can't provide binaries for every platform.
I can't browse the web from the container.
Please provide the text of the error.
Good point, but it breaks on Windows.
If you like, I can be reached at the address above.
If you want to know more, I can recommend the book by Knuth.
If you need commercial support, I can help.
If you have questions, just let me know.
If you would like a feature added, please let me know.
If you want your project listed here, let me know.
Let me know if you want your name removed from this list.
Let me know what you think!
Let me know if you need access to the dataset.
I will add more examples if needed.
If needed, I will update this page.
I can't provide a guarantee that this works.
I have edited the above for clarity.
I've added a flag, as requested in #42.
I have fixed the crash that you asked for in the survey.
As requested, I have added dark mode in this release.
You can customize the sections of the sidebar as needed.
You can modify the README to describe your package.
Please adjust the README if you change a flag.
Here is the updated diagram.
Here is the formatted text:
Here is a clean way to write the section header.
Here's a concise guide to the options.
Here is the merged document:
Below is the converted content.
Here is your API key.
Here is a breakdown of the given example.
Here is the response you requested from the server.
The example below is a complete README for a plugin.
Sure, here's a problem: nobody reads it.
Okay, here is an example.
Perfect, I have a working build now.
Okay, I will admit that this is ugly.
Of course, I can only speak for Linux.
Of course, I have not tested every printer.
Once you approve the request, I will merge it.
Should I proceed with the upgrade? Only after a backup.
Would you like more details? The reference has them.
Do you want to go deeper? Read the design notes.
Would you like help with your migration?
Why would you want me to do that?
Thank you for sharing your code with the community.
You asked for faster builds, so this release caches them.
The user asked me to add this in issue 12.
I don't have access to your files or your data.
In my previous answer on Stack Overflow I used a lock.
I apologize for any confusion.
Copy this into your README to get the widget.
Save it to the README folder.
If you paste the URL into a browser, I will be surprised.
如果你想参与，我可以给你加权限。
以下是更新后的配置文件：
Si vous voulez, je peux être joint par courriel.
Wenn Sie wollen, können Sie den Port ändern.
Хорошо, вот и всё.
以下是常见的错误。
如果需要，我们可以帮你部署。
这一步需要我们手动完成吗？
必要であれば、設定を変更してください。
자세한 내용을 원하시면 문서를 참고하세요.
Si quieres, puedes cambiar el puerto.
Claro, esto no siempre funciona.
Se quiser, você pode mudar a porta.
Voici la liste des pilotes.
Natürlich ist das nicht immer nötig.
Если хотите, можете сменить порт.
Retry with a smaller packet, and hope that helps.
Just say the word "lights" and the lamp turns on.
Let me know if you need help getting started with your first PR.
The code you provided is run in a sandbox.
Anyone with the link can read the code you shared.
Your data is removed as per your request.
Is there a package you would like me to add? Open an issue.
Want a dark theme as well?
문서 수정이 필요하면 PR로 알려주세요.
如需补充内容，请告诉我们。
""".strip().splitlines()

PAGES = {
    "wrapped": ("a.md", f"{BODY}Let me know if\nyou would like a\nshorter page.", [5]),
    "wrapped quote": ("a.md", f"{BODY}> Would you like\n> me to go on?", [5]),
    "entities": ("a.html", "<p>If you&rsquo;d&nbsp;like, <b>I can</b> add a map.</p>", [1]),
    "reST": ("a.rst", "Spool\n=====\n\n*Sure!* Here is\nthe guide.\n", [4]),
    "line comments": ("a.py", "x = 1\n# If you want, I\n# can add types.\n", [2]),
    "block comment": ("a.c", "/*\n * Would you like\n * me to add tests?\n */\n", [2]),
    "glued on": ("a.md", f"{BODY}It is fast.Certainly! Here is more.", [5]),
    "signpost": ("a.md", f"{BODY}**Next step:** Want me to add tests?", [5]),
    "offer in an FAQ": ("a.md", "## Is it free?\n\nSure! Want me to list the terms?", [3]),
    "after a closed quotation": ("a.md", 'Set "fast". I hope this helps! Try "slow".', [1]),
    "between inch marks": ("a.md", 'It has a 5" tray. Hope this helps! Or 7" if you pay.', [1]),
    "between apostrophes": ("a.md", "It's done. Want me to add the users' guide?", [1]),
    "after an offer": ("a.md", "Want me to go on?\n\nSure! Here is the rest.", [1, 3]),
    "after a sample dialogue": ("a.md", "User: hi\n\n## Notes\n\nI hope this helps!", [5]),
    "under a label": ("a.md", "**Responsibilities:**\n\nCertainly! Here is the list.", [3]),
    "under a setting": ("a.md", "Model options:\n\nCertainly! Here is the list.", [3]),
    "after a label": ("a.md", "**Duties:** Certainly! Here is the list.", [1]),
    "after fields": ("a.md", "**Owner:** Kim\n**Team:** Ops\nCertainly! Here is the list.", [3]),
    "under a login": ("a.md", "User: admin\n\nCertainly! Here is the list.", [3]),
    "under a motto": ("a.md", '"Print less."\n\nCertainly! Here is the list.', [3]),
    "in a labelled note": ("a.md", "Notes:\n\n> Certainly! Here is the list.", [3]),
    "under a note with no stop": ("a.md", "Jobs wait on disk\n\n> I hope this helps!", [3]),
    "a choice of needs": ("a.md", "If it jams or stalls, feel free to reach out.", [1]),
    "after a chat": (
        "a.md",
        '<div class="chat-log" markdown>\n\nHi.\n\n</div>\n\n## Use\n\nI hope this helps!',
        [9],
    ),
    "round a prompt": ("SKILL.md", "Sure! Here it is.\n\nPrint.\n\nWant me to go on?", [1, 5]),
    "in a test's comment": ("tests/unit/a.py", "# Would you like me to add more tests?", [1]),
    "above the title": ("a.md", "Here's an overview of the spooler:\n\n# Spool", [1]),
    "before a break, late": ("a.md", f"{BODY}So here's the updated table:\n\n---{MORE}", [5]),
    "last block": ("a.md", f"{BODY}Would you like a comparison table?", [5]),
    "before a break": ("a.md", f"{BODY}Just tell me 👍\n\n---{MORE}", [5]),
    "README in a fence": ("a.md", "Here's the updated README:\n\n```md\n# Spool\n```", [1]),
    "one for a sentence": ("a.md", "From the code you shared, here's the updated README:", [1]),
    "one for each line": ("a.md", "If you like, I can go on\nLet me know if you need more", [1, 2]),
    "one for each sentence": ("a.md", "I hope this helps! Want me to go on?", [1, 1]),
    "two blocks": ("a.md", "Hope this helps\n\nLet me know if you need more.", [1, 3]),
}

CLEAN_PAGES = {
    "answer to an objection": (
        "a.md",
        '**"But that is slow."**\n\nYou\'re right, it is. Cache it.\n',
    ),
    "aside in a comment": (
        "a.h",
        "/* It has macros (a few only, let me know if you need more). */",
    ),
    "timed turn": ("a.md", "### Assistant (09:15 UTC)\n\nYou're right, that was too much."),
    "curly quotes": ("a.md", "Strip “Sure! Here is” from the reply."),
    "single quotes": ("a.md", "Strip 'Let me know if you'd like more' from the reply."),
    "curly single quotes": ("a.md", "It ends with a cheery ‘I hope this helps!’ each time."),
    "guillemets": ("a.md", "Le filtre retire « Bien sûr ! Voici » du texte."),
    "German quotes": ("a.md", "Der Filter entfernt „Klar! Hier ist“ am Anfang."),
    "corner brackets": ("a.md", "「構成図も作成しましょうか？」と表示されます。"),
    "quote entities": ("a.html", "<p>It prints &quot;I hope this helps!&quot; at exit.</p>"),
    "q element": ("a.html", "<p>It prints <q>I hope this helps!</q> at exit.</p>"),
    "long quotation": ("a.md", '"The job failed.\n\nWould you like me to retry it?"'),
    "phrases like": ("a.md", "Cut phrases like *I hope this helps*."),
    "banned list": ("a.md", "Banned phrases:\n\n- Great question!\n- I hope this helps"),
    "crossed out": ("a.md", "- ❌ Certainly! Here is the answer.\n- ✅ The answer is 4."),
    "speaker": ("a.md", "Assistant: Sure! Here is the job list."),
    "named speaker": ("a.md", "**Tom:** It is done.\n\n**Mira:** Would you like me to print it?"),
    "chat in a container": (
        "a.md",
        '<div class="chat-log" markdown>\n\n#### list jobs\n\nSure! Here is the list.\n\n</div>',
    ),
    "chat in front matter": (
        "a.md",
        "---\ntitle: A chat transcript\n---\n\n#### list jobs\n\nSure! Here is the list.",
    ),
    "terminal panel": ("a.md", "┏━━━━━━━━┓\n┃ Would you like me to print it? ┃\n┗━━━━━━━━┛"),
    "logged turn": ("a.md", "INFO ==== assistant ====\nINFO Done. Want me to list them?"),
    "label of a reply": ("a.md", "**Expected response:**\n\nCertainly! Here is the list."),
    "list of replies": ("a.md", "Messages that it sends:\n\n- Would you like me to retry?"),
    "script in a prompt": ("SKILL.md", "Greet them.\n\nWould you like me to print?\n\nThen wait."),
    "test data": ("tests/fixtures/reply.md", "Sure! Here is the job list."),
    "long turn": ("a.md", "**Assistant:** Done.\n\nTwo jobs ran.\n\nWant me to list them?"),
    "speaker heading": ("a.md", "### Assistant\n\nSure! Here is the job list."),
    "sample heading": ("a.md", "## Example conversation\n\nWould you like me to print it?"),
    "lead-in": ("a.md", "I asked it for names and got this:\n\n> Sure, here are five."),
    "open lead-in": ("a.md", "The kiosk ends each sale with\n\n> I hope this helps!"),
    "lead-in with a verb": ("a.md", "The text on the slip is\n\n> I can't fulfill this request."),
    "lead-in with a comma": ("a.md", "When the tray is empty,\n\n> I can't fulfill this request."),
    "shortened lead-in": ("a.md", "Set a farewell, e.g.\n\n> I hope this helps!"),
    "another way after": ("a.md", f"{BODY}Stuck? Feel free to reach out, or try the wizard."),
    "another way before": ("a.md", f"{BODY}Search the wiki or feel free to reach out."),
    "another way first": ("a.md", f"{BODY}See the FAQ. Otherwise, feel free to reach out."),
    "reST lead-in": ("a.rst", "The model replies:\n\n    I'm sorry, but I can't help with that.\n"),
    "reply column": ("a.md", "| In | Reply |\n|-|-|\n| Hi | Would you like me to print? |"),
    "chat bubble": ("a.html", '<div class="bubble bot"><p>Sure! Here is your job.</p></div>'),
    "bold question": ("a.md", "**Is it free?**\nAbsolutely! It is MIT licensed."),
    "anchored question": ("a.md", "## Is it free? {#free}\n\nOf course! Here is the licence."),
    "question with no mark": ("a.md", "## Can I sell it\n\nSure! Keep the notice."),
    "question in the paragraph": ("a.md", "Can it staple? Sure, here is how."),
    "definition term": ("a.html", "<dl><dt>Is it free?</dt><dd>Certainly! Always.</dd></dl>"),
    "answer label": ("a.md", "Q: I need colour\nA: Sure! Here is the flag."),
    "full-width mark": ("a.md", "## 支持彩色吗？\n\n当然可以！以下是设置方法。"),
    "table of features": ("a.md", "| Colour | Duplex |\n|-|-|\n| Sure! | No |"),
    "weak opener in the body": ("a.md", f"{BODY}Great, here are the results.{MORE}"),
    "tutorial": ("a.md", f"{BODY}Here's the updated section:\n\n```ini\n[spool]\n```"),
    "reST tutorial": ("a.rst", "Here is the corrected text::\n\n    spool run\n"),
    "link": ("a.md", f"{BODY}Here is the updated [guide](guide.md)."),
    "checklist": ("a.md", f"{BODY}- [ ] I've shortened the introduction based on your feedback."),
    "thanks to reporters": (
        "a.md",
        f"{BODY}---\n\nThanks for the help!\n\nMy team and I thank you. 🌻",
    ),
    "contact section": ("a.md", "## Contact\n\nFeel free to reach out!"),
    "contents": ("a.md", "- [I can't browse the internet](#offline)"),
    "form label": ("a.html", "<label>Please paste the text you want to translate</label>"),
    "two blocks": ("a.md", "## Would you like\n\nme to be there"),
    "string": ("a.py", 'print("Would you like me to retry?")\n'),
}


def lines(text, path="a.md"):
    return [finding.line for finding in check_text(text, path) if finding.rule == "chat-phrase"]


@pytest.mark.parametrize("sentence", STRONG)
def test_residue_is_found_in_mid_page(sentence):
    assert set(lines(f"{BODY}{sentence}{MORE}")) == {5}


@pytest.mark.parametrize("sentence", STRONG)
def test_residue_is_found_in_a_comment(sentence):
    assert set(lines(f"let a = 1;\n// {sentence}\nlet b = 2;\n", "a.js")) == {2}


@pytest.mark.parametrize("sentence", STRONG)
def test_residue_in_quotes_is_a_mention(sentence):
    assert lines(f'{BODY}The page ended in "{sentence}" until today.') == []


@pytest.mark.parametrize("sentence", OPENING)
def test_opening_is_found(sentence):
    assert set(lines(f"{sentence}\n\n## Use{MORE}")) == {1}


@pytest.mark.parametrize("sentence", CLOSING)
def test_closing_is_found(sentence):
    assert set(lines(f"{BODY}{sentence}")) == {5}


@pytest.mark.parametrize("page", [f"{BODY}{{}}{MORE}", f"{BODY}{{}}"], ids=["body", "end"])
@pytest.mark.parametrize("sentence", HUMAN)
def test_human_wording_is_clean(page, sentence):
    assert lines(page.format(sentence)) == []


@pytest.mark.parametrize("name", PAGES)
def test_residue_in_its_page(name):
    path, text, expected = PAGES[name]
    assert lines(text, path) == expected


@pytest.mark.parametrize("name", CLEAN_PAGES)
def test_context_excuses_a_phrase(name):
    path, text = CLEAN_PAGES[name]
    assert lines(text, path) == []


@pytest.mark.parametrize(("mark", "found"), [(":", []), (".", [2])])
def test_a_colon_at_the_end_of_a_cell_leads_into_the_next(mark, found):
    sources = [BODY, f"Here is an improved version of your introduction{mark}", MORE]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": source} for source in sources]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    assert [finding.cell for finding in check_text(json.dumps(notebook), "a.ipynb")] == found


def test_only_the_first_cell_is_the_top_of_a_notebook():
    cell = {"cell_type": "markdown", "metadata": {}, "source": "Great, here is the overview."}
    notebook = {"cells": [cell, cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    found = check_text(json.dumps(notebook), "a.ipynb")
    assert [one.cell for one in found if "at the start of the page" in one.message] == [1]
