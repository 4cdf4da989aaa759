# Model-written, and the same turn for turn in each language.
title: 搬家
sessions:
  - date: 2026-03-02
    turns:
      - {user: "我们5月14日搬到莱比锡，我需要有人帮我理清头绪。", assistant: "好的，有什么事随时告诉我。"}
      - {user: "新公寓在四楼，而且没有电梯。", assistant: "那搬重物会更费时间，要提前考虑。"}
      - {user: "我应该提前多久开始打包？", assistant: "大约提前四周，先从不常用的东西开始。"}
      - {user: "房租每月940欧元，包含暖气费。", assistant: "在那个地段算是公道的价格。"}
      - {user: "我们家的公猫团团每次坐车都会吐。", assistant: "出发前六个小时不要喂它。"}
      - {user: "包盘子用气泡膜比报纸好吗？", assistant: "保护效果更好，也不会沾油墨，但是更贵。"}
      - {user: "我是助产士，上夜班，所以中午之前不要安排任何事。", assistant: "明白了，只安排在下午。"}
      - {user: "这里已经下了一整个星期的雨了。", assistant: "希望到时候是个晴天。"}
      - {user: "房东是欧阳女士，她只回复书信。", assistant: "那就所有事情都书面告诉她。"}
      - {user: "谢谢，今天就到这里吧。", assistant: "不客气，下次见。"}
  - date: 2026-03-16
    turns:
      - {user: "我订了顺达搬家公司，他们要价1350欧元。", assistant: "问问是否包含保险。"}
      - {user: "我儿子小明对榛子过敏，准备零食时要注意。", assistant: "我不会把它列进任何清单。"}
      - {user: "三口之家需要多少个纸箱？", assistant: "一般五十到七十个。"}
      - {user: "钢琴不带走了，我打算送给邻居王芳。", assistant: "这样就省了一次专门的运输。"}
      - {user: "我把护照放进了蓝色行李箱，免得弄丢。", assistant: "很好，那个箱子放在你自己的车里。"}
      - {user: "怎么去掉窗户上的旧贴纸？", assistant: "用吹风机加热，再用油擦一擦。"}
      - {user: "师傅5月19日上门来装宽带。", assistant: "那你会有五天上不了网。"}
      - {user: "我们打算把卧室刷成浅绿色。", assistant: "很素雅的选择，最好在家具到之前刷完。"}
      - {user: "冰柜需要提前除霜吗？", assistant: "需要，提前两天，并且把门开着。"}
      - {user: "我丈夫去年得了腰椎间盘突出，不能提任何重物。", assistant: "他可以给纸箱贴标签，指挥帮忙的人。"}
  - date: 2026-04-06
    turns:
      - {user: "小明被洪堡小学录取了。", assistant: "恭喜，又少了一件操心的事。"}
      - {user: "地下室的锁用7305可以打开。", assistant: "记下了。"}
      - {user: "剩下的油漆怎么处理？", assistant: "送到回收站，千万不要倒进下水道。"}
      - {user: "旧沙发我卖了120欧元。", assistant: "不错，少了一件大件。"}
      - {user: "我们装车的时候，我妹妹娜娜会照看孩子。", assistant: "那天就会轻松很多。"}
      - {user: "整理这些东西让我烦透了。", assistant: "这很正常，每天整理一个抽屉就好。"}
      - {user: "厨房只有260厘米宽，我们的橱柜放不下。", assistant: "带走之前先把每个都量一量。"}
      - {user: "需要给搬家工人小费吗？", assistant: "不是必须的，不过一般每人给十欧元。"}
      - {user: "盆栽可以放在卡车里运吗？", assistant: "只要不结冰，几个小时没问题。"}
      - {user: "好，我觉得我们差不多准备好了。", assistant: "是的，祝一切顺利。"}
probes:
  - {question: "我们以后要住在哪个城市？", answers: ["莱比锡"], evidence: [t1.user]}
  - {question: "新家在第几层？", answers: ["四楼"], evidence: [t2.user]}
  - {question: "我们住的地方一个月要付多少钱？", answers: ["940"], evidence: [t4.user]}
  - {question: "我们的宠物叫什么名字？", answers: ["团团"], evidence: [t5.user]}
  - {question: "我的职业是什么？", answers: ["助产士"], evidence: [t7.user]}
  - {question: "我们租的房子是谁的？", answers: ["欧阳"], evidence: [t9.user]}
  - {question: "哪家公司负责运我们的东西？", answers: ["顺达"], evidence: [t11.user]}
  - {question: "我的孩子不能吃什么？", answers: ["榛子"], evidence: [t12.user]}
  - {question: "那件乐器归谁了？", answers: ["王芳"], evidence: [t14.user]}
  - {question: "我们的出行证件在哪里？", answers: ["蓝色行李箱"], evidence: [t15.user]}
  - {question: "我们什么时候能重新联网？", answers: ["5月19日"], evidence: [t17.user]}
  - {question: "我们给墙选了什么颜色？", answers: ["浅绿色"], evidence: [t18.user]}
  - {question: "我老公为什么不能搬家具？", answers: ["腰椎间盘突出"], evidence: [t20.user]}
  - {question: "地库的密码是多少？", answers: ["7305"], evidence: [t22.user]}
  - {question: "那张长椅换了多少钱？", answers: ["120"], evidence: [t24.user]}
  - {question: "那天谁帮忙带小孩？", answers: ["娜娜"], evidence: [t25.user]}
