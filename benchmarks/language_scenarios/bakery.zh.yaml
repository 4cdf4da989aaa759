# Model-written, and the same turn for turn in each language.
title: 小面包店
sessions:
  - date: 2026-06-01
    turns:
      - {user: "我要开一家叫晨麦的面包店，想找人一起出出主意。", assistant: "很乐意帮忙，我们从哪里开始？"}
      - {user: "银行借给我38000欧元，期限七年。", assistant: "先把还款列入每月的计划。"}
      - {user: "毛利率和加价率有什么区别？", assistant: "毛利率按售价算，加价率按成本算。"}
      - {user: "我们的面粉每周二由林记磨坊送来。", assistant: "留一周的存货，以防他们迟到。"}
      - {user: "我们星期一不开门，因为我需要一天补觉。", assistant: "很合理，记得写在门上。"}
      - {user: "为什么我的面团有时会塌？", assistant: "很可能是发酵时间太长了。"}
      - {user: "在这之前我开了十二年的电车。", assistant: "那早起对你来说不算什么。"}
      - {user: "我招了阿福当学徒，他八月开始上班。", assistant: "把他第一个月要学的东西写下来。"}
      - {user: "我一开始就需要网站吗？", assistant: "起初在地图上登记营业时间就够了。"}
      - {user: "好了，我得回去干活了。", assistant: "回头见。"}
  - date: 2026-07-13
    turns:
      - {user: "豆蔻卷卖得比什么都快。", assistant: "那就十点再烤一批。"}
      - {user: "星期五烤箱坏了，是温控器的问题。", assistant: "问问保修是否包含这一项。"}
      - {user: "黄油冷冻能放多久？", assistant: "包好的话大约六个月。"}
      - {user: "晚上剩下的都送给救助站。", assistant: "很有爱心，说不定还能抵税。"}
      - {user: "望湖酒店每天早上从我们这里拿200个小面包。", assistant: "这样的固定订单能抵掉不少固定成本。"}
      - {user: "有位顾客抱怨面包皮颜色太深。", assistant: "一个人的意见不代表趋势，再看看。"}
      - {user: "裴女士帮我记账，她要求五号之前交收据。", assistant: "那就每周扫描一次。"}
      - {user: "顺便卖咖啡划算吗？", assistant: "一般划算，利润很高。"}
      - {user: "医生说我的咳嗽是粉尘引起的哮喘。", assistant: "筛粉的时候请戴上口罩。"}
      - {user: "今天店里热得要命。", assistant: "多喝水，奶油蛋糕要冷藏。"}
  - date: 2026-09-07
    turns:
      - {user: "卫生检查员10月22日要来。", assistant: "把温度记录准备好。"}
      - {user: "我现在用货运自行车送货，省了油钱。", assistant: "一路上还能给店里做广告。"}
      - {user: "怎么回复差评？", assistant: "简短、礼貌，并提出补救办法。"}
      - {user: "备用钥匙放在隔壁花店。", assistant: "紧急时用得上。"}
      - {user: "黑麦的配方是我奶奶秀兰在1952年留下的。", assistant: "顾客喜欢这样的故事，可以印在包装袋上。"}
      - {user: "小额消费也要收银行卡吗？", assistant: "要，现在很少有人带硬币。"}
      - {user: "一月份我要停业两周，飞去马德拉。", assistant: "记得早点通知老顾客。"}
      - {user: "将来我想在火车站再开一家店。", assistant: "等这家店盈利满一年再说。"}
      - {user: "哪种纸袋最便宜？", assistant: "普通的牛皮纸袋，按千个买。"}
      - {user: "谢谢，你帮了我大忙。", assistant: "这是我的荣幸。"}
probes:
  - {question: "我的生意叫什么名字？", answers: ["晨麦"], evidence: [t1.user]}
  - {question: "我的贷款有多少？", answers: ["38000"], evidence: [t2.user]}
  - {question: "面粉的供应商是谁？", answers: ["林记"], evidence: [t4.user]}
  - {question: "我们每周哪天休息？", answers: ["星期一"], evidence: [t5.user]}
  - {question: "我以前是做什么工作的？", answers: ["电车"], evidence: [t7.user]}
  - {question: "我的徒弟是谁？", answers: ["阿福"], evidence: [t8.user]}
  - {question: "我们最畅销的是什么？", answers: ["豆蔻卷"], evidence: [t11.user]}
  - {question: "设备故障是哪个零件造成的？", answers: ["温控器"], evidence: [t12.user]}
  - {question: "没卖完的面包捐到哪里？", answers: ["救助站"], evidence: [t14.user]}
  - {question: "哪家单位天天向我们订货？", answers: ["望湖酒店"], evidence: [t15.user]}
  - {question: "我的会计是谁？", answers: ["裴女士"], evidence: [t17.user]}
  - {question: "我得了什么病？", answers: ["哮喘"], evidence: [t19.user]}
  - {question: "食品安全审查是什么时候？", answers: ["10月22日"], evidence: [t21.user]}
  - {question: "如果我被锁在门外，可以去找谁？", answers: ["花店"], evidence: [t24.user]}
  - {question: "黑面包的做法是哪位亲人传给我的？", answers: ["秀兰"], evidence: [t25.user]}
  - {question: "我要去哪里度假？", answers: ["马德拉"], evidence: [t27.user]}
